"""The checks that the evaluator runs. Each module has `check(case)`, which yields findings."""
