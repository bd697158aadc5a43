"""Why a policy chose as it did, as steps, marks and words."""
