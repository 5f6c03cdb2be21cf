// For an instruction set that can interleave the halves of two whole registers. Shuffling the rows
// like a deck of cards, once for each bit of a lane's number, swaps them with the columns.
INLINE void transpose(wide square[WIDTH])
{
    UNROLLED for (int size = WIDTH; size > 1; size /= 2) {
        wide zipped[WIDTH];
        UNROLLED for (int i = 0; i < WIDTH; i += 2) {
            zipped[i] = zip_first(square[i / 2], square[(i + WIDTH) / 2]);
            zipped[i + 1] = zip_second(square[i / 2], square[(i + WIDTH) / 2]);
        }
        UNROLLED for (int i = 0; i < WIDTH; i++) {
            square[i] = zipped[i];
        }
    }
}
