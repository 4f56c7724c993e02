//! An `animation.cfg` is refused, or all its animations play.

#![no_main]

use md3::{Animation, AnimationConfig, Animator};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = md3::GameFiles::new();
    files.mount_memory("fuzz", [("animation.cfg", bytes.to_vec())]);
    let has_error = md3::check::check_files(&files, |_| {}).iter().any(|finding| finding.code.is_error());
    assert_eq!(has_error, AnimationConfig::parse(bytes).is_err());

    let Ok(config) = AnimationConfig::parse(bytes) else { return };
    let mut animator = Animator::new(config);
    for (animation, seconds) in Animation::ALL.into_iter().zip([0.01, 0.3, 1e6, 0.07].into_iter().cycle()) {
        animator.play(animation);
        animator.advance(seconds);
        assert!([animator.legs(), animator.torso()].iter().all(|blend| (0.0..1.0).contains(&blend.weight)));
    }
});
