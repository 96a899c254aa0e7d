"""What a handler is given, and where it says what a program does."""
