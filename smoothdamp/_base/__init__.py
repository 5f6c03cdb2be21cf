"""What every layer uses: argument checks, immutable values and the core's structs."""
