"""This package reviews whole games. The name is plural because `bestrun.review` is the public function."""
