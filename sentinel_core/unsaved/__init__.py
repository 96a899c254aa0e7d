"""The record of unsaved work: a copy of each file that git cannot restore, and who last changed it.

A sweep compares the disk with the index. One runs before and after each call that may change something, so
what the second finds is the call's doing. The index is the only truth, which lets any process sweep.
Paths are in the form of `support.paths`, with the links in their folders resolved.
"""
