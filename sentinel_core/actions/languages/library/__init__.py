"""What library functions do, written once for every language. The `*_names` modules say which is which."""
