"""The sample events of `sentinel demo`, and the practice projects."""
