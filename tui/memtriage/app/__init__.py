"""What both front ends call: the workspace, the reviews, the survey of projects and the demo."""
