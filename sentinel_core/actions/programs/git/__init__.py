"""What git does. `entry` holds the table of verbs; each other file reads the verbs of one job."""
