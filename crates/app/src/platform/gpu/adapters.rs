//! Which graphics adapter to try next, and when to give up.

use std::time::Duration;

use wgpu::{AdapterInfo, DeviceType, PowerPreference};

use crate::platform::clock::Instant;
use crate::platform::error::Error;
use crate::platform::system::drivers;

/// A driver that is being reset needs a moment. So an adapter that has worked is started this many times, with a
/// pause before each, until it is given up. One that never has is started once.
const MAX_RESTARTS: u32 = 6;
const RESTART_PAUSE: Duration = Duration::from_millis(500);
/// An adapter that is lost this often in [`LOSS_MEMORY`] goes behind all the others.
const MAX_LOSSES: usize = 3;
const LOSS_MEMORY: Duration = Duration::from_secs(30);

/// How one adapter has done.
struct Record {
    adapter: AdapterInfo,
    has_ever_worked: bool,
    /// Whether it has worked since it was last started.
    is_working: bool,
    /// How many starts in a row have failed before they worked.
    failed_starts: u32,
    /// When it failed after it had worked.
    losses: Vec<Instant>,
    /// Why it last failed.
    cause: Option<String>,
}

impl Record {
    fn is_given_up(&self) -> bool {
        self.failed_starts >= if self.has_ever_worked { MAX_RESTARTS } else { 1 }
    }

    fn is_unsteady(&self) -> bool {
        self.losses.len() >= MAX_LOSSES
    }
}

/// Every adapter that has been seen, and how each has done. For a window, to work is to present a frame.
pub(in crate::platform) struct Attempts {
    preference: PowerPreference,
    records: Vec<Record>,
    /// The index of the record that was last chosen.
    current: usize,
}

impl Attempts {
    pub fn new(preference: PowerPreference) -> Self {
        Self { preference, records: Vec::new(), current: 0 }
    }

    /// The adapter to start next. It may be missing from those `offered` now, as during a reset.
    ///
    /// # Errors
    /// If all have been given up. The error says what was tried, and what to do.
    pub fn choose(&mut self, offered: impl IntoIterator<Item = AdapterInfo>) -> Result<&AdapterInfo, Error> {
        for adapter in offered {
            if self.records.iter().all(|record| record.adapter != adapter) {
                self.records.push(Record {
                    adapter,
                    has_ever_worked: false,
                    is_working: false,
                    failed_starts: 0,
                    losses: Vec::new(),
                    cause: None,
                });
            }
        }
        let left = self.records.iter().enumerate().filter(|(_, record)| !record.is_given_up());
        let best = left.min_by_key(|(_, record)| (record.is_unsteady(), self.rank(&record.adapter)));
        self.current = best.map(|(index, _)| index).ok_or_else(|| self.what_was_tried())?;
        Ok(&self.records[self.current].adapter)
    }

    /// The least is the best. OpenGL calls every GPU `Other`, and so comes after the newer back ends.
    fn rank(&self, adapter: &AdapterInfo) -> u8 {
        match adapter.device_type {
            // WebGPU does not say what kind of GPU it has chosen.
            DeviceType::Other if adapter.backend == wgpu::Backend::BrowserWebGpu => 0,
            DeviceType::IntegratedGpu if self.preference == PowerPreference::LowPower => 0,
            DeviceType::DiscreteGpu => 1,
            DeviceType::IntegratedGpu => 2,
            DeviceType::Other => 3,
            DeviceType::VirtualGpu => 4,
            DeviceType::Cpu => 5,
        }
    }

    /// Notes that the chosen adapter works. The first time after a start, this returns the failures on the way.
    pub fn succeed(&mut self) -> Vec<String> {
        let record = &mut self.records[self.current];
        if record.is_working {
            return Vec::new();
        }
        record.is_working = true;
        record.has_ever_worked = true;
        record.failed_starts = 0;
        self.records.iter().filter_map(|record| record.cause.clone()).collect()
    }

    /// Notes that the chosen adapter has failed, and returns how long to wait before the next start.
    pub fn fail(&mut self, cause: &Error, now: Instant) -> Duration {
        let record = &mut self.records[self.current];
        record.cause = Some(cause.message().into());
        if std::mem::take(&mut record.is_working) {
            record.losses.retain(|&loss| now - loss < LOSS_MEMORY);
            record.losses.push(now);
            return Duration::ZERO;
        }
        record.failed_starts += 1;
        if record.is_given_up() { Duration::ZERO } else { RESTART_PAUSE }
    }

    fn what_was_tried(&self) -> Error {
        let mut causes: Vec<String> = self.records.iter().filter_map(|record| record.cause.clone()).collect();
        if causes.is_empty() {
            causes.push(format!("no adapter for {}", drivers::back_ends()));
        }
        let has_worked = self.records.iter().any(|record| record.has_ever_worked);
        let outcome = if has_worked {
            "the graphics failed, and could not be started again"
        } else {
            "no usable graphics driver was found"
        };
        Error::new(format!("{outcome} ({})", causes.join("; "))).with_advice(drivers::ADVICE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A laptop's adapters, in the order that they might be listed.
    fn laptop() -> Vec<AdapterInfo> {
        let adapter = |name: &str, kind| AdapterInfo {
            name: name.into(),
            ..AdapterInfo::new(kind, wgpu::Backend::Vulkan)
        };
        vec![
            adapter("software", DeviceType::Cpu),
            adapter("integrated", DeviceType::IntegratedGpu),
            adapter("discrete", DeviceType::DiscreteGpu),
            adapter("gl", DeviceType::Other),
        ]
    }

    fn next(attempts: &mut Attempts) -> String {
        attempts.choose(laptop()).unwrap().name.clone()
    }

    #[test]
    fn each_adapter_is_tried_once_from_the_best_down_and_the_error_names_them_all() {
        assert_eq!(next(&mut Attempts::new(PowerPreference::LowPower)), "integrated");
        let mut attempts = Attempts::new(PowerPreference::HighPerformance);
        for name in ["discrete", "integrated", "gl", "software"] {
            assert_eq!(next(&mut attempts), name);
            assert_eq!(attempts.fail(&Error::new(format!("{name} broke")), Instant::now()), Duration::ZERO);
        }
        let message = attempts.choose(laptop()).unwrap_err().to_string();
        for part in ["discrete broke", "integrated broke", "gl broke", "software broke", "apt install"] {
            assert!(message.contains(part), "{message}");
        }
    }

    #[test]
    fn an_adapter_that_has_worked_is_given_time_to_come_back_from_a_reset() {
        let mut attempts = Attempts::new(PowerPreference::HighPerformance);
        next(&mut attempts);
        attempts.succeed();
        attempts.fail(&Error::new("lost"), Instant::now());
        let mut waited = Duration::ZERO;
        // Meanwhile it is not even listed.
        while attempts.choose([]).unwrap().name == "discrete" {
            waited += attempts.fail(&Error::new("gone"), Instant::now());
        }
        assert!((2..5).contains(&waited.as_secs()), "{waited:?}");
        assert_eq!(next(&mut attempts), "integrated");
        assert_eq!(attempts.succeed(), ["gone"]);
        assert!(attempts.succeed().is_empty());
    }

    #[test]
    fn rare_losses_keep_the_adapter_and_frequent_ones_move_on_but_never_end_the_program() {
        let chosen_with_losses_every = |seconds: u64| {
            let mut attempts = Attempts::new(PowerPreference::HighPerformance);
            let mut now = Instant::now();
            let mut names = Vec::new();
            for _ in 0..20 {
                names.push(next(&mut attempts));
                attempts.succeed();
                now += Duration::from_secs(seconds);
                attempts.fail(&Error::new("lost"), now);
            }
            names.dedup();
            names
        };
        assert_eq!(chosen_with_losses_every(60), ["discrete"]);
        assert_eq!(chosen_with_losses_every(1), ["discrete", "integrated", "gl", "software", "discrete"]);
    }
}
