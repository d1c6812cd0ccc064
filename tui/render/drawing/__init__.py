"""What every picture is made with: a canvas, strokes and borders, the placing of blocks, and short numbers."""
