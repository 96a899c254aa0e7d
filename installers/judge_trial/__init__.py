"""The sample events that `sentinel judge check` sends."""
