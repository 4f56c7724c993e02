//! Game folders and pk3s.

use md3::{Code, ErrorKind, GameFiles};

use crate::support::{Tree, assert_fails, assert_mentions, bytes::patched};

fn text(files: &GameFiles, name: &str) -> String {
    String::from_utf8(files.read(name).unwrap()).unwrap()
}

/// A pk3 of one entry, whose index gives `size` as its inflated size.
fn claiming(size: i32) -> GameFiles {
    let zip = Tree::of("big", vec![0; 100_000]).zipped();
    let index = zip.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    let mut files = GameFiles::new();
    files.mount_pk3_bytes("bomb.pk3", patched(zip, index + 24, size)).unwrap();
    files
}

#[test]
fn later_pk3s_win_and_loose_files_beat_them() {
    let pak = |label: &str| Tree::of("x", label).with("y", label).zipped();
    // In upper case `_` sorts after the letters; in lower case it would sort before them.
    let folder = Tree::of("a.pk3", pak("a"))
        .with("Z.PK3", pak("z"))
        .with("_.pk3", pak("_"))
        .with("y", "loose")
        .on_disk();
    let mut files = GameFiles::open(folder.path()).unwrap();
    assert_eq!((text(&files, "x"), text(&files, "y")), ("_".into(), "loose".into()));
    assert_eq!(files.disk_path("x"), Some(folder.path().join("_.pk3")));

    files.mount(folder.path().join("a.pk3")).unwrap();
    assert_eq!(text(&files, "y"), "a");
    files.mount_static("built in", [("Y", &b"static"[..])]);
    assert_eq!(text(&files, "y"), "static");
}

#[test]
fn case_and_slashes_do_not_matter() {
    let tree = Tree::of("Models/Head.TGA", "found");
    let (loose, packed) = (tree.on_disk(), Tree::of("a.pk3", tree.zipped()).on_disk());
    for folder in [loose, packed] {
        let files = GameFiles::open(folder.path()).unwrap();
        for name in ["models/head.tga", "/MODELS\\head.tga", "models//./x/../head.tga"] {
            assert_eq!(text(&files, name), "found");
        }
        assert!(files.names().any(|name| name == "models/head.tga"));
        assert!(!files.contains("models"));
        assert_fails(files.read("models/haed.tga"), &["did you mean `models/head.tga`"]);
    }
}

#[test]
fn no_name_leads_out_of_the_game_folder() {
    let escaping = Tree::of("../packed", "secret").zipped();
    let folder = Tree::of("secret", "secret").with("game/a.pk3", escaping).with("game/sub/x", "").on_disk();
    let files = GameFiles::open(folder.path().join("game")).unwrap();
    let absolute = folder.path().join("secret");
    for name in ["../secret", "..\\secret", "sub/../../secret", "../packed", absolute.to_str().unwrap()] {
        assert_eq!(files.read(name).unwrap_err().kind(), ErrorKind::NotFound, "{name}");
    }
    assert_eq!(files.names().collect::<Vec<_>>(), ["a.pk3", "sub/x"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_game_folder() {
    let folder = Tree::of("secret", "secret").with("game/real", "inside").on_disk();
    for (target, link) in [("../secret", "out"), ("..", "up"), ("real", "in"), (".", "loop")] {
        std::os::unix::fs::symlink(target, folder.path().join("game").join(link)).unwrap();
    }
    let files = GameFiles::open(folder.path().join("game")).unwrap();
    assert_eq!(text(&files, "loop/in"), "inside");
    assert_fails(files.read("out"), &["leads out"]);
    assert_fails(files.read("up/secret"), &["leads out"]);
    assert_eq!(files.names().collect::<Vec<_>>(), ["in", "out", "real"]);
}

#[test]
fn one_bad_pk3_does_not_stop_the_rest() {
    let folder = Tree::of("a.pk3", Tree::of("x", "good").zipped()).with("b.pk3", "not a zip").on_disk();
    let files = GameFiles::open(folder.path()).unwrap();
    assert_eq!((text(&files, "x"), files.warnings()[0].code()), ("good".into(), Code::BadArchive));
    assert_mentions(&files.warnings()[0], &["b.pk3"]);
    assert_fails(GameFiles::open(folder.path().join("b.pk3")), &["b.pk3", "not a pk3"]);
    assert_fails(GameFiles::open(folder.path().join("absent")), &["absent", "no such"]);
}

#[test]
fn entries_cannot_inflate_past_the_limit_or_their_word() {
    assert_eq!(claiming(100_000).read("big").unwrap().len(), 100_000);
    assert_fails(claiming(257 << 20).read("big"), &["bomb.pk3:big", "256 MiB"]);
    assert_eq!(claiming(10).read("big").unwrap_err().kind(), ErrorKind::Archive);
}
