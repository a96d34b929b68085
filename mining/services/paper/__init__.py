"""The paper's four other trainings (sections 4 and 5), each a job that makes a model version.

`options` and `starting` load no model, so pages may call them.
"""
