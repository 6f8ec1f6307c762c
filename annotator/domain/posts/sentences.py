from inference.sentences import *  # noqa: F403
