//! Game folders and pk3s.

use std::error::Error as _;

use md3::{Asset, Code, ErrorKind, GameFiles, check::check_paths};

use crate::support::{
    Tree, assert_fails, assert_mentions,
    bytes::{RawModel, patched, pixel},
    open_on_disk,
};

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
    files.mount_memory("built in", [("Y", &b"static"[..])]);
    assert_eq!(text(&files, "y"), "static");
}

#[test]
fn case_and_slashes_do_not_matter() {
    let tree = Tree::of("Models/Head.TGA", "found");
    let loose = tree.on_disk();
    let packed = Tree::of("a.pk3", tree.zipped()).on_disk();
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

#[test]
fn a_damaged_entry_says_how_and_spoils_no_later_read() {
    // Noise does not shrink, so it takes several chunks to inflate.
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..300_000).map(|_| random.u8(..)).collect();
    let zip = Tree::of("noise", noise.clone()).zipped();
    let index = zip.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    let read = |zip: Vec<u8>| {
        let mut files = GameFiles::new();
        files.mount_pk3_bytes("a.pk3", zip).unwrap();
        files.read("noise")
    };
    let flags_and_method = index + 8;
    let checksum = index + 16;
    let packed_size = index + 20;
    let first_block = 35;
    for (offset, value, cause) in [
        (flags_and_method, 8 << 16 | 1, "needs a password"),
        (flags_and_method, 12 << 16, "neither stored nor deflated"),
        (checksum, 0, "checksum is wrong"),
        (packed_size, 100_000, "checksum is wrong"),
        (first_block, -1, "deflate"),
    ] {
        assert_fails(
            read(patched(zip.clone(), offset, value)),
            &["a.pk3:noise", "cannot be unpacked", cause],
        );
        assert!(read(zip.clone()).unwrap() == noise, "after {cause}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_pk3_stays_open() {
    let pak = |n: usize| Tree::of(&format!("file{n}"), n.to_string()).zipped();
    let folder = (0..300).fold(Tree::default(), |tree, n| tree.with(&format!("{n}.pk3"), pak(n))).on_disk();
    let files = GameFiles::open(folder.path()).unwrap();
    for n in 0..300 {
        assert_eq!(text(&files, &format!("file{n}")), n.to_string());
    }
    let open =
        std::fs::read_dir("/proc/self/fd").unwrap().filter_map(|fd| fd.unwrap().path().read_link().ok());
    assert_eq!(open.filter(|path| path.starts_with(folder.path())).count(), 0);
}

#[test]
fn a_pk3_that_is_packed_again_is_read_as_it_now_is() {
    let folder = Tree::of("a.pk3", Tree::of("x", "old").with("y", "old").zipped()).on_disk();
    let files = GameFiles::open(folder.path()).unwrap();
    std::fs::write(folder.path().join("a.pk3"), Tree::of("a", [7; 99]).with("x", "new").zipped()).unwrap();
    assert_eq!(text(&files, "x"), "new");
    assert_fails(files.read("y"), &["a.pk3:y", "no longer"]);
    std::fs::remove_file(folder.path().join("a.pk3")).unwrap();
    assert_fails(files.read("x"), &["a.pk3", "no such file"]);
}

#[test]
fn a_pk3_that_is_packed_too_deep_says_what_to_do() {
    let folder =
        Tree::of("download.zip", Tree::of("ada.pk3", Tree::ada().zipped()).with("readme", "").zipped())
            .with("wrapped.pk3", Tree::player("Ada v2/models/players/ada/").zipped())
            .with("sound.pk3", Tree::of("textures/models/a.tga", "").zipped())
            .on_disk();
    let warnings = |name: &str| GameFiles::open(folder.path().join(name)).unwrap().warnings().to_vec();
    assert_mentions(&warnings("download.zip")[0], &["download.zip", "`ada.pk3`", "unzip it"]);
    assert_mentions(&warnings("wrapped.pk3")[0], &["wrapped.pk3", "`ada v2`", "zip what is in"]);
    assert_eq!(warnings("sound.pk3"), []);
    assert_fails(open_on_disk(folder.path(), "download.zip"), &["download.zip", "`ada.pk3`", "unzip it"]);
    let findings = check_paths(&GameFiles::new(), &[folder.path().join("download.zip")], |_| {});
    let codes: Vec<_> = findings.iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::NothingToCheck, Code::Packaging]);
}

#[test]
fn the_attribute_files_of_macos_are_ignored() {
    let tree = Tree::ada().with("models/players/ada/._lower.md3", "attributes").with("._a.skin", "\0\x05");
    for folder in [tree.on_disk(), Tree::of("a.pk3", tree.zipped()).on_disk()] {
        assert_eq!(check_paths(&GameFiles::new(), &[folder.path()], |_| {}), []);
    }
}

#[test]
fn errors_give_their_line_their_offset_and_their_source() {
    let folder = Tree::of("a.pk3", "not a zip")
        .with("a.txt", "lower = a.md3\nupper = a.md3\n\nhead = nowhere\nanimation = a.cfg")
        .with("a.md3", crate::support::bytes::RawModel::triangle(1, "s", "").bytes())
        .on_disk();
    let missing = md3::Model::open(folder.path().join("absent.md3")).unwrap_err();
    let cause = missing.source().and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
    assert!(GameFiles::open(folder.path().join("a.pk3")).unwrap_err().source().is_some());

    let text = crate::support::open_on_disk(folder.path(), "a.txt").unwrap_err();
    assert_eq!((text.kind(), text.line(), text.offset()), (ErrorKind::NotFound, Some(4), None));
    let model = std::fs::read(folder.path().join("a.md3")).unwrap();
    let frames = md3::Model::parse(&patched(model, 76, -1)).unwrap_err();
    assert_eq!((frames.line(), frames.offset(), frames.source().is_none()), (None, Some(76), true));
    assert_eq!(md3::Skin::parse("a,b\nnonsense").unwrap().warnings()[0].line(), Some(2));
}

#[test]
fn mounting_again_sees_a_pk3_as_it_now_is() {
    for mounted in ["", "a.pk3"] {
        let folder = Tree::of("a.pk3", Tree::of("old", "old").zipped()).on_disk();
        let path = if mounted.is_empty() { folder.path().into() } else { folder.path().join(mounted) };
        let mut files = GameFiles::open(&path).unwrap();
        std::fs::write(folder.path().join("a.pk3"), Tree::of("newer", "newer").zipped()).unwrap();
        files.mount(&path).unwrap();
        assert_eq!(text(&files, "newer"), "newer");
        assert!(!files.contains("old"));
    }
}

#[test]
fn the_read_log_holds_what_was_read_by_any_route_and_nothing_else() {
    let text = "lower = parts/lower.md3\nupper = parts/upper.md3\nhead = parts/head.md3\n\
                animation = parts/animation.cfg\nlower_skin = parts/red.tga\n\
                upper_skin = parts/upper_default.skin\nweapon = gun/gun.md3";
    let folder = Tree::player("parts/")
        .with("ada.txt", text)
        .with("gun/gun.md3", RawModel::triangle(1, "gun", "steel.tga").bytes())
        .with("gun/steel.tga", pixel(1))
        .with("base.pk3", Tree::of("x", "").zipped())
        .on_disk();
    let files = GameFiles::new();
    let asset = Asset::open_path(&files, folder.path().join("ada.txt")).unwrap();
    md3::gltf::export(&asset, None).unwrap();
    let expected = [
        "ada.txt",
        "base.pk3",
        "gun/gun.md3",
        "gun/steel.tga",
        "parts/animation.cfg",
        "parts/default.tga",
        "parts/head.md3",
        "parts/lower.md3",
        "parts/red.tga",
        "parts/upper.md3",
        "parts/upper_default.skin",
    ];
    assert_eq!(files.read_log().paths(), expected.map(|name| folder.path().join(name)));
    assert!(GameFiles::new().read_log().paths().is_empty());
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_never_falls_back_to_a_namesake_beneath() {
    for broken in ["models/players/ada/lower.md3", "models/players/ada", "models"] {
        let folder = Tree::default().on_disk();
        let link = folder.path().join(broken);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("gone", &link).unwrap();
        let mut files = Tree::ada().files();
        files.mount(folder.path()).unwrap();
        assert_fails(Asset::load(&files, "ada"), &[&format!("{broken}: is a link that leads nowhere")]);
        assert!(!files.contains("models/players/ada/absent.md3"));
    }

    let folder = Tree::default().on_disk();
    std::os::unix::fs::symlink("gone", folder.path().join("ada")).unwrap();
    assert_fails(Asset::open_relative(&Tree::ada().files(), "ada", folder.path()), &["leads nowhere"]);
}
