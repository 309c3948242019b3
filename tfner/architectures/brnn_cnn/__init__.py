"""BRNN-CNN (Li et al., 2017), which classifies the nodes of a constituency tree."""
