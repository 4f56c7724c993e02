//! Models that are no MD3.

use super::*;

#[test]
fn a_model_in_another_format_is_refused_by_its_name() {
    for (name, contents, format) in [
        ("box.obj", "o box\nv 0 0 0", "OBJ"),
        ("Box.FBX", "Kaydara\0", "FBX"),
        ("box.dae", "<?xml", "COLLADA"),
    ] {
        let tree = Tree::of(name, contents);
        let folder = tree.on_disk();
        assert_fails(open_on_disk(folder.path(), name), &[format, "glTF"]);
        assert_fails(Asset::load(&tree.files(), name), &[format, "glTF"]);
        assert_mentions(
            &check_paths(&md3::GameFiles::new(), &[folder.path().join(name)], |_| {})[0],
            &[format],
        );
    }
    assert!(open_on_disk(Tree::of("box.mdl", model(1)).on_disk().path(), "box.mdl").is_ok());
}

#[test]
fn the_rows_of_a_model_in_another_format_are_not_judged() {
    let rows = Tree::of("models/players/nia/animation.cfg", "1 20 0 24\n21 40 0 24");
    assert_eq!(findings(&rows).len(), 1);
    assert_eq!(findings(&rows.clone().with("models/players/nia/lower.iqm", "x")).len(), 1);
    assert_eq!(findings(&rows.with("models/players/nia/tris.iqm", "x")), [""; 0]);
}
