//! Text as people save it gives the same result in every format.

use md3::{AnimationConfig, Asset, ErrorKind, Materials, Skin};

use crate::support::{
    Tree, assert_fails, assert_mentions,
    bytes::{RawModel, pixel},
    config_rows, config_text, config_with, materials_of, open_on_disk, red_of,
};

/// `text` saved in every way. It holds an `é` in a comment, and its paths have single slashes.
fn saved_every_way(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let with_bom = format!("\u{feff}{text}");
    let mixed = text.split('\n').zip(["\r\n", "\n", "\r"].iter().cycle()).flat_map(|(line, end)| [line, end]);
    vec![
        ("BOM", with_bom.clone().into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("CR CR LF", text.replace('\n', "\r\r\n").into()),
        ("mixed line ends", mixed.collect::<String>().into()),
        ("tabs", text.replace(' ', "\t").into()),
        ("no-break spaces", text.replace(' ', "\u{a0}").into()),
        ("blank lines and trailing spaces", text.replace('\n', " \t\n\n  ").into()),
        ("no final line end", text.trim_end().into()),
        ("Markdown fences", format!("```text\n{}\n```\n", text.trim_end()).into()),
        ("tilde fences", format!("~~~\n{}\n  ~~~", text.trim_end()).into()),
        ("DOS end of file", format!("{text}\u{1a}").into()),
        ("UTF-16 LE", utf16(&with_bom.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&with_bom, u16::to_be_bytes)),
        ("Latin-1", text.chars().map(|c| c as u8).collect()),
        ("upper case", text.to_uppercase().into()),
        ("backslashes", text.replace('/', "\\").replace("\\\\", "//").into()),
        ("no quotes", text.replace('"', "").into()),
        ("curly quotes", text.replace(" \"", " \u{201c}").replace('"', "\u{201d}").into()),
    ]
}

#[test]
fn animation_config() {
    let text = format!("// café\nsex \"f\"\nfixedlegs\n{}\n", config_rows().join(" // row\n"));
    let expected = AnimationConfig::parse(&text).unwrap();
    assert!(expected.fixed_legs());
    for (way, bytes) in saved_every_way(&text) {
        assert_eq!(AnimationConfig::parse(bytes).as_ref(), Ok(&expected), "{way}");
    }
}

#[test]
fn skin() {
    let text = "// café\ntag_head,\n \"h_head\", \"a/b.tga\" // face\ntag_torso\nu_vest,\nu_body,a/c\n";
    for (way, bytes) in saved_every_way(text) {
        let skin = Skin::parse(bytes).unwrap();
        let materials = ["h_head", "u_vest", "u_body"].map(|name| skin.material(name).map(str::to_lowercase));
        assert_eq!(materials, [Some("a/b.tga".into()), None, Some("a/c".into())], "{way}");
        assert_eq!(skin.warnings(), [], "{way}");
    }
}

#[test]
fn shader_script() {
    let text = "// café\n \"a/hair\"\n{\n cull none\n {\n map \"a/b.tga\" // it\n alphaFunc GE128\n tcMod scroll 1 2\n }\n}\n";
    let parse = |bytes| {
        let files = Tree::of("scripts/a.shader", bytes).with("a/b.tga", pixel(1)).files();
        let material = Materials::new(&files).named(&files, "a/hair");
        (material.cull, material.stages, material.warnings)
    };
    let expected = parse(text.into());
    assert!(expected.1[0].alpha_test.is_some() && expected.2.is_empty());
    for (way, bytes) in saved_every_way(text) {
        assert_eq!(parse(bytes), expected, "{way}");
    }
}

#[test]
fn player_text_file() {
    let text = "# café\nlower = \"my parts/lower.md3\"\nupper = my parts/upper.md3 # arms\nhead=my parts/head.md3\n\
                animation = my parts/animation.cfg\nlower_skin = my parts/red.tga\n";
    let folder = Tree::player("my-parts/").on_disk();
    for (way, bytes) in saved_every_way(&text.replace("my parts", "my-parts")) {
        std::fs::write(folder.path().join("ada.txt"), bytes).unwrap();
        let asset: Asset =
            open_on_disk(folder.path(), "ada.txt").unwrap_or_else(|error| panic!("{way}: {error}"));
        assert_eq!(red_of(&materials_of(&asset)[0]), 200, "{way}");
    }
    let spaced = Tree::player("my parts/").with("ada.txt", text).on_disk();
    assert_eq!(red_of(&materials_of(&open_on_disk(spaced.path(), "ada.txt").unwrap())[0]), 200);
}

#[test]
fn text_over_the_limit_is_refused() {
    let huge = vec![b' '; md3::limits::MAX_TEXT_BYTES as usize + 1];
    assert_eq!(Skin::parse(&huge).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(AnimationConfig::parse(&huge).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn skin_lines() {
    let material = |text: &str, surface| Skin::parse(text).unwrap().material(surface).map(String::from);
    let cases = [
        ("h_head,a\nh_head,b", "H_Head_1", "a"),
        ("h_head_1,a", "h_head_1", "a"),
        ("h_head,\nh_head,b", "h_head", "b"),
        ("h_head a/b", "h_head", "a/b"),
        ("replace h_head a/b", "h_head", "a/b"),
        ("h_head,a//b.tga", "h_head", "a//b.tga"),
        ("h_head,a/b.tga//the face", "h_head", "a/b.tga"),
        ("/* h_head,a\n*/h_head,b", "h_head", "b"),
        ("//****\nh_head,my skins/b.tga,", "h_head", "my skins/b.tga"),
    ];
    for (text, surface, expected) in cases {
        assert_eq!(material(text, surface).as_deref(), Some(expected), "{text:?}");
    }
    assert_eq!(material("h_head,a", "h_head_12"), None);
    let many: String = (0..33).map(|n| format!("part{n},skin{n}\n")).collect();
    assert_eq!(material(&many, "part32").as_deref(), Some("skin32"));
    assert_eq!(Skin::parse("a,b\n\nnonsense").unwrap().warnings()[0].message().get(..6), Some("line 3"));
}

/// `text` in Latin-1, and in UTF-16 with no byte order mark.
fn misencoded(text: &str) -> [Vec<u8>; 2] {
    [text.chars().map(|c| c as u8).collect(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

#[test]
fn a_word_in_another_encoding_says_how_to_save_the_file() {
    const ADVICE: &str = "save it as UTF-8";
    for bytes in misencoded(&format!("sex\u{a0}f\n{}", config_text())) {
        assert_fails(AnimationConfig::parse(bytes), &["line 1", ADVICE]);
    }
    for bytes in misencoded("h_head,tête.tga") {
        let skin = Skin::parse(bytes).unwrap();
        assert_eq!(skin.entries().len(), 0);
        assert_mentions(&skin.warnings()[0], &["line 1", ADVICE]);
    }
    for bytes in misencoded("lower = tête.md3") {
        let folder = Tree::of("ada.txt", bytes).on_disk();
        assert_fails(open_on_disk(folder.path(), "ada.txt"), &["ada.txt", "line 1", ADVICE]);
    }
    let beside_a_model = [
        ("a.md3.framegroups", "0 1 10 1 tête"),
        ("md3.cfg", "md3load tête.md3"),
        ("modeldef", "Model Tête { }"),
    ];
    for (name, text) in beside_a_model {
        for bytes in misencoded(text) {
            let files = Tree::of("a.md3", RawModel::triangle(1, "s", "").bytes()).with(name, bytes).files();
            assert_mentions(&Asset::load(&files, "a.md3").unwrap().warnings()[0], &[name, "line 1", ADVICE]);
        }
    }
    let [script, _] = misencoded("hair\n{\n{\nmap tête.tga\n}\n}");
    let files = Tree::of("scripts/a.shader", script).files();
    assert_mentions(
        &Materials::new(&files).named(&files, "hair").warnings[0],
        &["a.shader", "line 4", ADVICE],
    );
}

#[test]
fn a_name_outside_ascii_is_read_as_it_was_written() {
    let line = "h_head,модели/kılıç.tga";
    let utf16: Vec<u8> = format!("\u{feff}{line}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [line.into(), utf16, format!("{line}\n\0\0").into()] {
        let skin = Skin::parse(bytes).unwrap();
        assert_eq!(skin.material("h_head"), Some("модели/kılıç.tga"));
        assert_eq!(skin.warnings(), []);
    }
}

#[test]
fn a_written_config_reads_back_with_the_same_clips() {
    let config = AnimationConfig::parse(config_with(md3::Animation::LegsBack, "64 -4 4 12.5")).unwrap();
    let rows = config.listed().iter().map(|&animation| (animation, config.clip(animation)));
    let written = AnimationConfig::write("fixedlegs", rows, 28);
    let read_back = AnimationConfig::parse(&written).unwrap();
    assert_eq!(read_back.clips(), config.clips());
    assert!(read_back.fixed_legs() && written.contains("64\t-4\t4\t12.5\t// LEGS_BACK\n"), "{written}");
}
