"""Pictures and labels from outside: camera frames, videos, folders, bags and tables."""
