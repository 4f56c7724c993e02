//! Unrolls each loft to a rectangle, and packs the rectangles into one square texture.

use glam::{Vec2, vec2};

use super::Loft;

/// Texels kept clear round each island, so that mipmaps do not mix neighbours.
const PADDING: usize = 3;

/// The length of texture, in units, that a hidden tip gets.
const HIDDEN_TIP_LENGTH: f32 = 0.5;

/// A loft's place in the texture.
pub struct Island {
    /// The distance of each section along the loft, in units.
    pub section_distances: Vec<f32>,
    /// The same distances as the texture has them, with hidden tips squeezed.
    rows: Vec<f32>,
    /// The distance of each column round the loft, in units.
    columns: Vec<f32>,
    /// The texel of the first row and column.
    corner: Vec2,
    texels_per_unit: f32,
    /// Whether the island's rows run down the texture, and not across it.
    is_transposed: bool,
}

impl Island {
    /// The island of `loft`, before it has a place or a scale.
    fn unroll(loft: &Loft) -> Self {
        let row_count = loft.rows.len();
        let column_count = loft.column_count();
        let position = |row: usize, column: usize| loft.point(row, column).position;
        // A column is as wide as at its widest, and a row as high as it is on average.
        let width_before = |column: usize| {
            let widths = (0..row_count).map(|row| position(row, column - 1).distance(position(row, column)));
            widths.fold(0.0, f32::max)
        };
        let height_before = |row: usize| {
            let heights =
                (0..column_count).map(|column| position(row - 1, column).distance(position(row, column)));
            heights.sum::<f32>() / column_count as f32
        };
        let squeezed_height_before = |row: usize| {
            let is_hidden = loft.hidden_tips.contains(&row) || loft.hidden_tips.contains(&(row - 1));
            if is_hidden { HIDDEN_TIP_LENGTH } else { height_before(row) }
        };
        Self {
            section_distances: running_totals((1..row_count).map(height_before)),
            rows: running_totals((1..row_count).map(squeezed_height_before)),
            columns: running_totals((1..column_count).map(width_before)),
            corner: Vec2::ZERO,
            texels_per_unit: 0.0,
            is_transposed: false,
        }
    }

    /// The island's size, in units.
    fn size(&self) -> Vec2 {
        vec2(self.columns[self.columns.len() - 1], self.rows[self.rows.len() - 1])
    }

    /// The texel of one of the loft's points. A tip has no column, and sits in the middle of its row.
    pub fn texel(&self, row: usize, column: Option<usize>) -> Vec2 {
        let round = column.map_or(self.size().x / 2.0, |column| self.columns[column]);
        let along = self.rows[row];
        let offset = if self.is_transposed { vec2(along, round) } else { vec2(round, along) };
        self.corner + self.texels_per_unit * offset
    }
}

/// Zero, and then the sum so far after each of `steps`.
fn running_totals(steps: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut total = 0.0;
    let mut totals = vec![total];
    for step in steps {
        total += step;
        totals.push(total);
    }
    totals
}

/// Lays the lofts out as large as will fit in `size` texels square.
///
/// This is skyline packing, the largest island first. It starts at the scale that would fill every texel, and
/// shrinks until all fit.
pub fn pack(lofts: &[&Loft], size: usize) -> Vec<Island> {
    let mut islands: Vec<Island> = lofts.iter().map(|loft| Island::unroll(loft)).collect();
    let area = |index: usize| {
        let density = lofts[index].texel_density;
        islands[index].size().element_product() * density * density
    };
    let mut largest_first: Vec<usize> = (0..lofts.len()).collect();
    largest_first.sort_by(|&a, &b| area(b).total_cmp(&area(a)));
    let total_area: f32 = (0..lofts.len()).map(area).sum();

    let mut scale = size as f32 / total_area.sqrt();
    loop {
        let mut skyline = vec![0; size];
        let mut fits =
            |index: usize| place(&mut islands[index], scale * lofts[index].texel_density, &mut skyline);
        if largest_first.iter().all(|&index| fits(index)) {
            return islands;
        }
        scale *= 0.99;
    }
}

/// A rectangle that rests on the skyline. The fields are in the order that makes the least one the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    top: usize,
    left: usize,
    bottom: usize,
    width: usize,
    is_transposed: bool,
}

/// Puts the island, either way round, where it ends lowest. `skyline` holds how far each column of the texture is
/// filled. Returns false if there is no room.
fn place(island: &mut Island, texels_per_unit: f32, skyline: &mut [usize]) -> bool {
    let padded = |texels: f32| texels as usize + 1 + 2 * PADDING;
    let [round, along] = (island.size() * texels_per_unit).to_array().map(padded);
    let mut spots = Vec::new();
    for (width, height, is_transposed) in [(round, along, false), (along, round, true)] {
        for (left, under) in skyline.windows(width).enumerate() {
            let bottom = under.iter().copied().max().unwrap_or(0);
            spots.push(Spot { top: bottom + height, left, bottom, width, is_transposed });
        }
    }
    let Some(best) = spots.into_iter().min().filter(|best| best.top <= skyline.len()) else { return false };

    skyline[best.left..best.left + best.width].fill(best.top);
    island.corner = vec2((best.left + PADDING) as f32, (best.bottom + PADDING) as f32);
    island.texels_per_unit = texels_per_unit;
    island.is_transposed = best.is_transposed;
    true
}
