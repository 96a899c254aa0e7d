"""What is on disk and in git, and so what an effect would really take."""
