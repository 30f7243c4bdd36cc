"""The revision of each costly job, and of those that it reads from. Each method's is in its own file.

Editing these jobs' code outdates nothing. Raise a number only when the job's results change in kind: every user's
results of that job are then made again. tests/pipeline/test_revisions.py fails when one is due.
"""

REVISIONS = frozendict(
    corpus=1,  # how prepared texts are written; the texts themselves are tracked by their content
    words=1,
    sample=1,
    base_model=1,
    train=1,
    search_winner=1,
    average=1,
    import_checkpoint=1,
    predict=1,
    key_sets=1,
    faithfulness=3,
    control_maps=2,
    class_maps=1,
    recognizers=1,
    monitor=1,
    tag=1,
)
