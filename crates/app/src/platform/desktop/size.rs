//! How large the window opens.

use winit::dpi::{LogicalSize, PhysicalSize};

const DEFAULT_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);
/// The rest is room for a title bar and a task bar.
const MAX_SHARE_OF_MONITOR: f64 = 0.85;
/// A size that differs by no more than this many points from the one asked for has only been rounded.
const ROUNDING: f64 = 2.0;

/// Chooses the window's size, and again whenever its scale changes, until somebody else has resized it.
///
/// On Wayland a monitor's scale is rounded up to a whole number, and a window learns the true one only once it shows.
pub(super) struct OpeningSize {
    /// The pixels that the user asked for.
    given: Option<[u32; 2]>,
    /// The size that was last chosen.
    chosen: LogicalSize<f64>,
    is_resized: bool,
}

impl OpeningSize {
    pub fn new(given: Option<[u32; 2]>) -> Self {
        Self { given, chosen: DEFAULT_SIZE, is_resized: false }
    }

    /// The size for a monitor of so many pixels, at a scale; `None` if the size is no longer ours to choose.
    pub fn choose(&mut self, monitor: Option<PhysicalSize<u32>>, scale: f64) -> Option<LogicalSize<f64>> {
        self.chosen = match self.given {
            Some(pixels) => PhysicalSize::<u32>::from(pixels).to_logical(scale),
            None => fitting(monitor.map(|monitor| monitor.to_logical(scale))),
        };
        (!self.is_resized).then_some(self.chosen)
    }

    pub fn note_resize(&mut self, size: LogicalSize<f64>) {
        let change = (size.width - self.chosen.width).abs().max((size.height - self.chosen.height).abs());
        self.is_resized |= change > ROUNDING;
    }
}

/// The default size, or less where that would not fit on the monitor.
fn fitting(monitor: Option<LogicalSize<f64>>) -> LogicalSize<f64> {
    let Some(monitor) = monitor.filter(|monitor| monitor.width > 0.0 && monitor.height > 0.0) else {
        return DEFAULT_SIZE;
    };
    let room = (monitor.width / DEFAULT_SIZE.width).min(monitor.height / DEFAULT_SIZE.height);
    let share = (room * MAX_SHARE_OF_MONITOR).min(1.0);
    LogicalSize::new(DEFAULT_SIZE.width * share, DEFAULT_SIZE.height * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL_HD: [u32; 2] = [1920, 1080];

    fn pixels(opening: &mut OpeningSize, monitor: [u32; 2], scale: f64) -> Option<[u32; 2]> {
        opening.choose(Some(monitor.into()), scale).map(|size| size.to_physical::<u32>(scale).into())
    }

    #[test]
    fn the_default_window_fits_the_monitor() {
        let on = |monitor, scale| pixels(&mut OpeningSize::new(None), monitor, scale).unwrap();
        assert_eq!([on(FULL_HD, 1.0), on([0, 0], 1.0)], [[1280, 720]; 2]);
        assert_eq!([on(FULL_HD, 1.5), on([1366, 768], 1.0)], [[1632, 918], [1161, 653]]);
    }

    #[test]
    fn a_fractional_scale_that_is_told_late_still_gets_the_right_size() {
        for (given, expected) in [(None, [1600, 900]), (Some([800, 600]), [800, 600])] {
            let mut opening = OpeningSize::new(given);
            let at_first = opening.choose(Some(FULL_HD.into()), 2.0).unwrap();
            opening.note_resize(at_first);
            assert_eq!(pixels(&mut opening, FULL_HD, 1.25), Some(expected));
        }
    }

    #[test]
    fn a_size_that_the_user_has_dragged_is_left_alone() {
        let mut opening = OpeningSize::new(None);
        pixels(&mut opening, FULL_HD, 1.0);
        opening.note_resize(LogicalSize::new(900.0, 700.0));
        assert_eq!(pixels(&mut opening, FULL_HD, 1.25), None);
    }
}
