//! Unrolls each loft to a rectangle and packs the rectangles into one square texture.

use super::Loft;
use glam::{Vec2, vec2};

/// Texels kept clear round each island, so that mipmaps do not mix neighbours.
const PADDING: usize = 3;

/// The length of texture, in units, that a hidden end gets.
const PLUG_LENGTH: f32 = 0.5;

/// A loft's place in the texture.
pub struct Island {
    /// The distance of each column round the loft, in units.
    columns: Vec<f32>,
    /// The distance of each row along the loft, in units.
    pub sections: Vec<f32>,
    /// The same, with hidden ends squeezed.
    rows: Vec<f32>,
    corner: Vec2,
    texels_a_unit: f32,
    sideways: bool,
}

impl Island {
    fn unroll(loft: &Loft) -> Self {
        let (rows, columns) = (loft.rows.len(), loft.columns());
        let gap = |a: (usize, usize), b: (usize, usize)| {
            loft.point(a.0, a.1).position.distance(loft.point(b.0, b.1).position)
        };
        let width = |c: usize| (0..rows).map(|r| gap((r, c - 1), (r, c))).fold(0.0, f32::max);
        let height = |r: usize| (0..columns).map(|c| gap((r - 1, c), (r, c))).sum::<f32>() / columns as f32;
        let hidden = |r: usize| loft.plugs.contains(&r) || loft.plugs.contains(&(r - 1));
        Self {
            columns: running_total((1..columns).map(width)),
            sections: running_total((1..rows).map(height)),
            rows: running_total((1..rows).map(|r| if hidden(r) { PLUG_LENGTH } else { height(r) })),
            corner: Vec2::ZERO,
            texels_a_unit: 0.0,
            sideways: false,
        }
    }

    fn extent(&self) -> Vec2 {
        vec2(self.columns[self.columns.len() - 1], self.rows[self.rows.len() - 1])
    }

    /// The texel of a point. A tip has no column, and sits in the middle of its row.
    pub fn texel(&self, row: usize, column: Option<usize>) -> Vec2 {
        let at = vec2(column.map_or(self.extent().x / 2.0, |c| self.columns[c]), self.rows[row]);
        self.corner + self.texels_a_unit * if self.sideways { vec2(at.y, at.x) } else { at }
    }
}

fn running_total(steps: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut totals = vec![0.0];
    steps.for_each(|step| totals.push(totals[totals.len() - 1] + step));
    totals
}

/// Lays the lofts out as large as will fit in `size` texels square.
pub fn pack(lofts: &[&Loft], size: usize) -> Vec<Island> {
    let mut islands: Vec<_> = lofts.iter().map(|loft| Island::unroll(loft)).collect();
    let area = |i: usize| islands[i].extent().element_product() * lofts[i].detail * lofts[i].detail;
    let mut order: Vec<_> = (0..lofts.len()).collect();
    order.sort_by(|&a, &b| area(b).total_cmp(&area(a)));
    let mut scale = size as f32 / (0..lofts.len()).map(area).sum::<f32>().sqrt();
    loop {
        let mut skyline = vec![0; size];
        if order.iter().all(|&i| drop_in(&mut islands[i], scale * lofts[i].detail, &mut skyline)) {
            return islands;
        }
        scale *= 0.99;
    }
}

/// Puts the island, either way round, where it ends lowest on the skyline. False if there is no room.
fn drop_in(island: &mut Island, texels_a_unit: f32, skyline: &mut [usize]) -> bool {
    let [wide, tall] = (island.extent() * texels_a_unit).to_array().map(|v| v as usize + 1 + 2 * PADDING);
    let best = [(wide, tall, false), (tall, wide, true)]
        .into_iter()
        .flat_map(|(width, height, sideways)| {
            skyline.windows(width).enumerate().map(move |(x, under)| {
                let y = under.iter().copied().max().unwrap_or(0);
                (y + height, x, y, width, sideways)
            })
        })
        .min();
    let Some((top, x, y, width, sideways)) = best.filter(|best| best.0 <= skyline.len()) else {
        return false;
    };
    skyline[x..x + width].fill(top);
    island.corner = vec2((x + PADDING) as f32, (y + PADDING) as f32);
    island.texels_a_unit = texels_a_unit;
    island.sideways = sideways;
    true
}
