//! Shader scripts as data.

use md3::{
    Materials,
    material::{Factor::*, *},
};

use crate::support::{Tree, assert_mentions, bytes::pixel};

fn find(script: &str, name: &str) -> Material {
    let files = Tree::of("scripts/s.shader", script).with("a.tga", pixel(1)).with("b.tga", pixel(2)).files();
    Materials::new(&files).named(&files, name)
}

#[track_caller]
fn material(body: &str) -> Material {
    let material = find(&format!("a\n{{\n{body}\n}}"), "a");
    assert_eq!(material.warnings, [], "{body}");
    material
}

#[track_caller]
fn stage(lines: &str) -> Stage {
    material(&format!("{{\nmap a\n{lines}\n}}")).stages.remove(0)
}

const WAVE: Wave = Wave { shape: WaveShape::Sin, base: 1.0, amplitude: 2.0, phase: 0.25, frequency: 4.0 };

#[test]
fn blending_sets_depth_and_order() {
    let cases = [
        ("", None, true, 3.0),
        ("blendFunc GL_ONE GL_ZERO", None, true, 3.0),
        ("blendFunc add", Some((One, One)), false, 9.0),
        ("blendFunc filter", Some((DstColor, Zero)), false, 9.0),
        ("depthWrite\nblendFunc blend", Some((SrcAlpha, OneMinusSrcAlpha)), true, 5.0),
        ("blendfunc gl_dst_color gl_one_minus_dst_alpha", Some((DstColor, OneMinusDstAlpha)), false, 9.0),
    ];
    for (lines, blend, depth_write, sort) in cases {
        let material = material(&format!("{{\nmap a\n{lines}\n}}"));
        assert_eq!(
            (material.stages[0].blend, material.stages[0].depth_write, material.sort),
            (blend, depth_write, sort)
        );
    }
    assert_eq!(material("sort additive\n{ map a }").sort, 10.0);
}

#[test]
fn general_keywords() {
    for (word, cull) in
        [("disable", Cull::None), ("twosided", Cull::None), ("back", Cull::Front), ("front", Cull::Back)]
    {
        assert_eq!(material(&format!("cull {word}")).cull, cull);
    }
    let deforms =
        material("deformVertexes autosprite\ndeformVertexes wave 4 sin 1 2 .25 4\nqer_trans 1\ndp_water 1 2")
            .deforms;
    assert_eq!(deforms, [Deform::AutoSprite, Deform::Wave { spread: 0.25, wave: WAVE }]);
}

#[test]
fn stage_keywords() {
    assert_eq!(stage("").rgb_gen, RgbGen::Identity);
    assert_eq!(stage("alphaFunc GE128").alpha_test, Some(AlphaTest::Ge128));
    assert_eq!(stage("tcGen environment").tc_gen, TcGen::Environment);
    assert_eq!(stage("tcGen vector ( 1 0 0 ) (0 2 0)").tc_gen, TcGen::Vector([1., 0., 0.], [0., 2., 0.]));
    assert_eq!(stage("rgbGen const ( 1 .5 0 )").rgb_gen, RgbGen::Constant([1.0, 0.5, 0.0]));
    assert_eq!(stage("rgbGen wave sin 1 2 0.25 4").rgb_gen, RgbGen::Wave(WAVE));
    assert_eq!(stage("alphaGen lightingSpecular").alpha_gen, AlphaGen::LightingSpecular);
    assert!(stage("depthFunc equal").depth_equal && stage("clampMap b").clamp);
    assert_eq!(stage("map $whiteimage").map, Map::White);
    assert!(
        matches!(stage("animMap 10 a b a").map, Map::Animated { fps: 10.0, images } if images.len() == 3)
    );
    assert_eq!(
        stage("tcMod scroll 1 -2\ntcMod rotate 30\ntcMod scale 2 3\ntcMod turb 1 2 .25 4\ntcMod stretch sin 1 2 .25 4").tc_mods,
        [TcMod::Scroll([1., -2.]), TcMod::Rotate(30.), TcMod::Scale([2., 3.]), TcMod::Turbulent(WAVE), TcMod::Stretch(WAVE)]
    );
}

#[test]
fn other_engines_scripts_keep_their_colour_stage() {
    let masked = material("implicitMask -");
    assert_eq!(
        (masked.cull, masked.stages[0].alpha_test, masked.images().count()),
        (Cull::None, Some(AlphaTest::Ge128), 1)
    );
    assert_eq!(material("{\nstage diffuseMap\nmap a\n}\n{\nstage normalMap\nmap gone\n}").stages.len(), 1);
}

#[test]
fn a_bad_line_costs_only_itself() {
    let material =
        find("a\n{\nsparkle 1 2\ncull none\n{\nmap a\nrgbGen const ( 1 x 1 )\nalphaFunc GT0\n}\n}", "a");
    assert_eq!((material.cull, material.stages[0].alpha_test), (Cull::None, Some(AlphaTest::Gt0)));
    assert_mentions(&material.warnings[0], &["s.shader", "line 3", "sparkle"]);
    assert_mentions(&material.warnings[1], &["line 7", "`x` is not a number"]);
}

#[test]
fn a_broken_material_costs_only_itself() {
    let good = |name| format!("{name}\n{{\ncull none\n{{\nmap b\n}}\n}}\n");
    let broken = [
        "x\n{\n{\nmap a\n}\n",
        "x\n{\n{\nmap a\n",
        "x\n{\n",
        "x\n{\n{\nmap a\n}\n}\n}\n",
        "x\ncull none\n{\nmap a\n}\n}\n",
        "x\n{\n{\nmap a\n{\nmap b\n}\n}\n",
        "x\n{\n{\nmap \"a\n}\n}\n",
        "stray words\n",
    ];
    for text in broken {
        let script = good("before") + text + &good("after");
        for name in ["before", "after"] {
            let material = find(&script, name);
            assert_eq!((material.cull, material.stages.len()), (Cull::None, 1), "{name} {text:?}");
        }
    }
}

#[test]
fn huge_materials_are_cut_short() {
    assert_eq!(find(&format!("a {{ {} }}", "{ map a }".repeat(100)), "a").stages.len(), 16);
    let padded = find(&format!("a {{ sort 7 {} cull none }}", "é ".repeat(50_000)), "a");
    assert_eq!((padded.sort, padded.cull), (7.0, Cull::Back));
    assert!(find("", &"long/".repeat(100_000)).warnings[0].message().len() < 4096);
}

#[test]
fn waves() {
    let at =
        |shape, seconds| Wave { shape, base: 0.0, amplitude: 1.0, phase: 0.0, frequency: 1.0 }.at(seconds);
    let quarters = |shape| [0.0, 0.25, 0.5, 1.75].map(|seconds| (at(shape, seconds) * 100.0).round() / 100.0);
    assert_eq!(quarters(WaveShape::Sin), [0.0, 1.0, 0.0, -1.0]);
    assert_eq!(quarters(WaveShape::Triangle), [0.0, 1.0, 0.0, -1.0]);
    assert_eq!(quarters(WaveShape::Square), [1.0, 1.0, -1.0, -1.0]);
    assert_eq!(quarters(WaveShape::Sawtooth), [0.0, 0.25, 0.5, 0.75]);
    assert_eq!(quarters(WaveShape::InverseSawtooth), [1.0, 0.75, 0.5, 0.25]);
    assert!((0..100).all(|n| at(WaveShape::Noise, n as f32 * 0.37).abs() <= 1.0));
    assert_eq!(WAVE.at(0.0), 3.0);
}
