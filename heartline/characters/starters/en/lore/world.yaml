# A trigger phrase, then what she should know when it comes up.
# Harbour Street: The street where {{char}} grew up.
