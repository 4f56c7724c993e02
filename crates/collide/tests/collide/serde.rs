use collide::Shape;

use crate::support::{disc, rect};

#[test]
fn shapes_have_a_plain_form() {
    let shapes = [rect([0.0, 1.0], [2.0, 3.0]), disc(4.0, 5.0, 6.0)];
    let text = r#"[{"aabb":{"min":[0.0,2.0],"max":[1.0,3.0]}},{"circle":{"center":[4.0,5.0],"radius":6.0}}]"#;
    assert_eq!(serde_json::to_string(&shapes).unwrap(), text);
    assert_eq!(serde_json::from_str::<[Shape; 2]>(text).unwrap(), shapes);
}

#[test]
fn a_misspelt_field_is_named() {
    let error = serde_json::from_str::<Shape>(r#"{"circle":{"centre":[0,0],"radius":1}}"#).unwrap_err();
    assert!(error.to_string().contains("centre"), "{error}");
}
