"""Spreading a job's encoding and matching over idle workers.

A task is a pure function from one batch's arrays to others. Helpers only compute: the job reads and
writes all rows itself, in order, so its result is the same whoever helped. It also does any batch
that it would otherwise wait for, so a helper's death needs no noticing.

- `line`: the job's loop over its batches.
- `crew`: the job's side of the rows and files.
- `helping`: a helper's side of them.
- `volunteering`: how an idle worker starts a helper.
"""
