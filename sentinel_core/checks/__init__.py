"""The checks that the evaluator runs: one module or package each, listed in `evaluation/checking.py`.

`check(case)` yields findings. A check may also have two steps, which find nothing:

- `after_verdict(case, verdict)`, once the verdict is settled. For a call that is held, whatever it has the
  conversation remember waits until the call is known to have run.
- `after_run(case)`, when a call's result arrives, before any check sees it. `case.proposal` holds what was
  put in `case.carried` before the call.
"""
