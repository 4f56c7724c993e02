//! `animation.cfg`, and playing it.

use md3::{
    Animation::{self, *},
    AnimationConfig, Animator, Blend, Clip, Code, Track,
};

use crate::support::{assert_fails, config_rows, config_text, config_with};

fn with(animation: Animation, row: &str) -> AnimationConfig {
    AnimationConfig::parse(config_with(animation, row)).unwrap()
}

fn plain() -> AnimationConfig {
    AnimationConfig::parse(config_text()).unwrap()
}

/// The frame shown after each whole step of a 16 fps row, which floats count exactly.
fn frames_played(row: &str, steps: usize) -> Vec<u32> {
    let config = with(BothDeath1, row);
    let mut track = Track::new(&config, BothDeath1);
    let step = |_| {
        let frame = track.blend().from;
        track.advance(&config, 1.0 / 16.0);
        frame
    };
    (0..steps).map(step).collect()
}

#[test]
fn legs_rows_skip_the_torso_frames() {
    let config = plain();
    assert_eq!(config.clip(TorsoStand).first, 44);
    assert_eq!(config.clip(LegsRun), Clip { first: 32, count: 4, looping: 4, fps: 20.0, reversed: false });
    assert_eq!(config.clip(LegsBackCr), Clip { reversed: true, ..config.clip(LegsWalkCr) });
    assert_eq!(config.clip(LegsBackWalk), Clip { reversed: true, ..config.clip(LegsWalk) });
    assert_eq!(with(LegsWalkCr, "24 4 4 20").clip(LegsRun).first, 60, "rows that already index lower.md3");
}

#[test]
fn optional_rows_default_to_the_gesture() {
    let config = AnimationConfig::parse(config_text() + "\n100 2 0 15").unwrap();
    assert_eq!((config.clip(TorsoGetFlag).first, config.listed().len()), (100, 26));
    assert_eq!(config.clip(TorsoNegative), config.clip(TorsoGesture));
    assert_eq!(AnimationConfig::parse(config_text() + &"\n1 2 0 15".repeat(40)).unwrap().listed().len(), 31);
}

#[test]
fn keywords_are_read_in_any_case_and_unknown_ones_are_skipped() {
    let head = "SEX f\nfootsteps boot\nheadoffset -3 0 1\nFixedlegs\nnonsegmented\nscale 1.5 2\nFIXEDTORSO\n";
    let config = AnimationConfig::parse(head.to_owned() + &config_text()).unwrap();
    assert!(config.fixed_legs() && config.fixed_torso() && config.warnings().is_empty());
    assert_eq!(Animation::ALL.map(|a| config.clip(a)), Animation::ALL.map(|a| plain().clip(a)));
    assert!(!plain().fixed_legs() && !plain().fixed_torso());
}

#[test]
fn it_is_a_token_stream() {
    for between in [" ", "//c\n", "/* 1 2\n3 */", "\u{1}\u{1a}"] {
        assert_eq!(AnimationConfig::parse(config_rows().join(between)).unwrap(), plain(), "{between:?}");
    }
    assert_eq!(with(LegsRun, "60 4\n4 20"), plain());
}

#[test]
fn a_remark_without_slashes_costs_a_warning() {
    let config = with(BothDead1, "4 4 0 20 BOTH_DEAD1 take 2");
    assert_eq!(
        (config.clip(LegsRun), config.warnings()[0].code()),
        (plain().clip(LegsRun), Code::AnimationSyntax)
    );
}

#[test]
fn ambiguous_files_are_errors_with_a_line() {
    let parse = |row| AnimationConfig::parse(config_with(TorsoAttack, row));
    assert_fails(parse("28 4 20"), &["line 8", "3 numbers"]);
    assert_fails(parse("28 4 0 20 9"), &["line 8", "5 numbers"]);
    assert_fails(parse("28 four 0 20"), &["line 8", "frame count of TORSO_ATTACK", "`four`"]);
    assert_fails(parse("28 4 0 12,5"), &["line 8", "fps", "`12,5`"]);
    assert_fails(parse("28 4 0 NaN"), &["line 8", "fps"]);
    assert_fails(parse(""), &["24 rows", "LEGS_TURN"]);
    assert_fails(AnimationConfig::parse(""), &["0 rows"]);
}

#[test]
fn odd_counts_and_speeds() {
    assert_eq!(with(BothDeath1, "0 4 0 0").clip(BothDeath1).fps, 1.0);
    assert_eq!(with(BothDeath1, "0 4 0 12.5").clip(BothDeath1).fps, 12.5);
    assert_eq!(frames_played("10 3 0 16", 5), [10, 11, 12, 12, 12]);
    assert_eq!(frames_played("10 -3 0 16", 5), [12, 11, 10, 10, 10]);
    assert_eq!(frames_played("10 4 2 16", 8), [10, 11, 12, 13, 12, 13, 12, 13]);
    assert_eq!(frames_played("10 2 9 16", 5), [10, 11, 10, 11, 10]);
    assert_eq!(frames_played("10 0 0 0", 2), [10, 10]);
    assert_eq!(frames_played("10 0 5 16", 2), [10, 10]);
}

#[test]
fn the_blend_runs_across_the_wrap() {
    let config = with(BothDeath1, "10 4 4 16");
    let mut track = Track::new(&config, BothDeath1);
    track.advance(&config, 3.5 / 16.0);
    assert_eq!(track.blend(), Blend::new(13, 10, 0.5));
    track.advance(&config, 1000.0);
    assert_eq!((track.blend(), track.finished(&config)), (Blend::new(13, 10, 0.5), false));
}

#[test]
fn bad_times_do_nothing() {
    let config = plain();
    let mut track = Track::new(&config, LegsRun);
    track.advance(&config, 0.03);
    let before = track;
    for seconds in [f32::NAN, f32::INFINITY, -0.01, -5.0] {
        track.advance(&config, seconds);
        assert_eq!(track, before);
    }
    track.advance(&config, 1e30);
    assert!((32..36).contains(&track.blend().to));
}

#[test]
fn a_change_finishes_the_blend_then_enters_promptly() {
    let config = with(LegsIdle, "88 4 4 1");
    let mut track = Track::new(&config, LegsIdle);
    track.advance(&config, 0.25);
    let before = track.blend();
    track.play(&config, LegsRun);
    assert_eq!((track.blend(), track.animation()), (before, LegsRun));
    let mut pairs = Vec::new();
    for _ in 0..8 {
        track.advance(&config, 1.0 / 60.0);
        pairs.push((track.blend().from, track.blend().to));
    }
    pairs.dedup();
    assert_eq!(pairs, [(60, 61), (61, 32), (32, 33)]);
}

#[test]
fn play_is_idempotent_and_restart_is_not() {
    let config = plain();
    let mut track = Track::new(&config, TorsoAttack);
    assert!(!track.finished(&config));
    track.advance(&config, 1.0);
    track.play(&config, TorsoAttack);
    assert!(track.finished(&config));
    track.restart(&config, TorsoAttack);
    assert_eq!((track.finished(&config), track.blend()), (false, Blend::new(31, 28, 0.0)));
    assert_eq!(size_of::<Track>(), 16);
}

#[test]
fn the_animator_runs_legs_and_torso_apart() {
    let mut animator = Animator::new(plain());
    animator.play(LegsRun);
    animator.advance(0.125);
    assert_eq!((animator.legs().from, animator.torso().from), (33, 46));
    animator.play(BothDeath2);
    animator.advance(1.0);
    assert_eq!((animator.legs(), animator.torso()), (11.into(), 11.into()));
}

#[test]
fn names_parse_in_any_case_and_suggest() {
    for animation in Animation::ALL {
        assert_eq!(animation.name().to_lowercase().parse(), Ok(animation));
    }
    assert_fails("LEGS_RNU".parse::<Animation>(), &["did you mean `LEGS_RUN`"]);
    assert_fails("run".parse::<Animation>(), &["did you mean `LEGS_RUN`"]);
}
