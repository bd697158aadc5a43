"""What every part of the engine uses: arrays, random numbers, fields and limits."""
