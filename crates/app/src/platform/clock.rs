//! The system's clocks, and the one that says how much time each frame stands for.

pub(crate) use std::time::SystemTime;

pub(crate) use web_time::Instant;

/// A frame stands for no more time than this, so that nothing leaps after a stall.
const MAX_FRAME_SECONDS: f32 = 0.25;

/// The time of day, as files are stamped with it. `SystemTime::now` panics in a browser.
pub(crate) fn now() -> SystemTime {
    SystemTime::UNIX_EPOCH + web_time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The time from one frame to the next. It is zero for the first frame after a rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameTime {
    /// How far all that moves should move on.
    pub seconds: f32,
    /// The time that really passed, which after a stall is more.
    pub real_seconds: f32,
}

impl FrameTime {
    pub fn new(real_seconds: f32) -> Self {
        Self { seconds: real_seconds.min(MAX_FRAME_SECONDS), real_seconds }
    }
}

/// Counts time only while frames follow one another. A window that waits, is hidden or has no device is idle.
#[derive(Default)]
pub(crate) struct FrameClock {
    /// When the last frame began and ended; `None` after a rest.
    last_frame: Option<[Instant; 2]>,
    was_held_up: bool,
}

impl FrameClock {
    pub fn begin_frame(&mut self, now: Instant) -> FrameTime {
        let Some([began, ended]) = self.last_frame.replace([now, now]) else { return FrameTime::default() };
        // The system may hold a frame back unannounced: while the machine sleeps, or a Wayland window is covered.
        // If it does so twice running, the frames are just that slow.
        let is_held_up = (now - ended).as_secs_f32() > MAX_FRAME_SECONDS;
        let was_idle = is_held_up && !self.was_held_up;
        self.was_held_up = is_held_up;
        let counted_until = if was_idle { ended } else { now };
        FrameTime::new((counted_until - began).as_secs_f32())
    }

    /// For a frame that the next will follow at once.
    pub fn end_frame(&mut self, now: Instant) {
        if let Some([_, ended]) = &mut self.last_frame {
            *ended = now;
        }
    }

    /// No time passes from here to the next frame.
    pub fn rest(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// The milliseconds that each frame stands for. A frame is its wait and then its work, in milliseconds.
    fn times_of(frames: &[[u64; 2]]) -> Vec<u32> {
        let mut clock = FrameClock::default();
        let mut now = Instant::now();
        let mut times = Vec::new();
        for &[wait, work] in frames {
            now += Duration::from_millis(wait);
            times.push((clock.begin_frame(now).seconds * 1000.0).round() as u32);
            now += Duration::from_millis(work);
            clock.end_frame(now);
        }
        times
    }

    #[test]
    fn a_frame_stands_for_the_time_since_the_last_began_up_to_a_limit() {
        assert_eq!(times_of(&[[500, 10], [6, 10], [6, 3000], [0, 10]]), [0, 16, 16, 250]);
    }

    #[test]
    fn a_rest_is_no_time_however_short() {
        let mut clock = FrameClock::default();
        let start = Instant::now();
        clock.begin_frame(start);
        clock.rest();
        clock.end_frame(start);
        assert_eq!(clock.begin_frame(start + Duration::from_millis(100)), FrameTime::default());
    }

    #[test]
    fn one_long_wait_is_idle_and_a_run_of_them_is_not() {
        assert_eq!(times_of(&[[0, 10], [60_000, 10], [6, 10]]), [0, 10, 16]);
        assert_eq!(times_of(&[[0, 10], [400, 10], [400, 10], [400, 10]]), [0, 10, 250, 250]);
    }
}
