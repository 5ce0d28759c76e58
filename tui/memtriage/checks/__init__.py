"""Turn a Memory into Findings. The checks themselves are in kinds/."""
