// Lets the rest of this build use INSTRUCTION_SET, so that no file needs flags of its own.
// MSVC allows any intrinsic anywhere, and the emulation in the tests needs none of them.
#define PRAGMA(words) _Pragma(#words)

#if defined(SD_EMULATED)
#elif defined(__clang__)
#define TARGET(set) PRAGMA(clang attribute push(__attribute__((target(set))), apply_to = function))
#define END_OF_TARGET PRAGMA(clang attribute pop)
TARGET(INSTRUCTION_SET)
#elif defined(__GNUC__)
#define TARGET(set) PRAGMA(GCC target(set))
TARGET(INSTRUCTION_SET)
#endif
