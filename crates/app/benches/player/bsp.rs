//! A Quake 3 map (IBSP 46) with a floor at z = 0, white light, and next to nothing to draw.

const REACH: i32 = 2048;
const LUMPS: usize = 17;

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn entity(class: &str, keys: &[(&str, &str)]) -> String {
    let lines: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{lines}}}\n")
}

/// `entities` is the text of all of them, starting with the `worldspawn`.
pub fn with_entities(entities: &str) -> Vec<u8> {
    let (bounds, reach) = ([-REACH, -REACH, -64, REACH, REACH, 1024], REACH as f32);
    let solid_shader = [format!("{:\0<64}", "textures/flat").into_bytes(), ints(&[0, 1])].concat();
    // The floor brush's six sides, and both faces of the one node's plane.
    let planes = [
        [-1.0, 0.0, 0.0, reach],
        [1.0, 0.0, 0.0, reach],
        [0.0, -1.0, 0.0, reach],
        [0.0, 1.0, 0.0, reach],
        [0.0, 0.0, -1.0, 64.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0, -32.0],
        [0.0, 0.0, -1.0, 32.0],
    ];
    let node = ints(&[&[6, -1, -2][..], &bounds].concat());
    let leaves = ints(&[&[0, 0][..], &bounds, &[0, 1, 0, 1], &[-1, -1], &bounds, &[0, 0, 0, 1]].concat());
    let model = [floats(&bounds.map(|side| side as f32)), ints(&[0, 1, 0, 1])].concat();
    let brush_sides = ints(&[0, 1, 2, 3, 4, 5].map(|plane| [plane, 0]).concat());
    // A map must have a surface, so it has one that is two units wide.
    let vertices = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, y)| {
        [floats(&[x, y, 0.0, x / 128.0, y / 128.0, 0.0, 0.0, 0.0, 0.0, 1.0]), vec![128, 128, 128, 255]]
            .concat()
    });
    let surface =
        [ints(&[0, -1, 1, 0, 4, 0, 6, -3, 0, 0, 0, 0]), floats(&[0.0; 11]), floats(&[1.0]), ints(&[0, 0])];
    let (leaf_surfaces, leaf_brushes, brush) = (ints(&[0]), ints(&[0]), ints(&[0, 6, 0]));
    let (indices, [fogs, lightmaps, light_grid, visibility]) =
        (ints(&[0, 1, 2, 0, 2, 3]), Default::default());
    let lumps: [Vec<u8>; LUMPS] = [
        format!("{entities}\0").into_bytes(),
        solid_shader,
        floats(&planes.concat()),
        node,
        leaves,
        leaf_surfaces,
        leaf_brushes,
        model,
        brush,
        brush_sides,
        vertices.concat(),
        indices,
        fogs,
        surface.concat(),
        lightmaps,
        light_grid,
        visibility,
    ];

    let (mut header, mut body) = ([b"IBSP".to_vec(), ints(&[46])].concat(), Vec::new());
    for lump in lumps {
        header.extend(ints(&[(8 + 8 * LUMPS + body.len()) as i32, lump.len() as i32]));
        body.extend(lump);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [header, body].concat()
}
