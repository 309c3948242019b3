"""The constituency parser that gives BRNN-CNN its trees."""
