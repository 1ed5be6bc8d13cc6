"""A recogniser without audio: noisy letters stand in for speech."""
