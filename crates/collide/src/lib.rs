//! 2D collision for boxes and circles.
