//! Each library's broad phase. Where a peer has several good set-ups, all run and the best one counts.

use broccoli::axgeom::Rect;
use collide::{Aabb, BroadPhase, Obstacles};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

use crate::BLOCK;
use crate::grids::TunedGrid;
use crate::scenes::Scene;

pub trait Contender {
    fn name(&self) -> &'static str;

    /// The timed work: takes in the moved boxes and lists every pair that has a mover in it.
    fn find_pairs(&mut self, scene: &Scene);

    /// The last pairs found, with the fixed boxes numbered after the movers.
    fn pairs(&self, scene: &Scene) -> Vec<[u32; 2]>;
}

/// Makes a contender for a scene.
pub type SetUp = fn(&Scene) -> Box<dyn Contender>;

pub const COLLIDE: SetUp =
    |scene| Box::new(Collide { fixed: Obstacles::new(&scene.fixed), broad: BroadPhase::new() });

pub fn peers(has_fixed: bool) -> Vec<SetUp> {
    let mut peers: Vec<SetUp> = vec![|scene| Box::new(Broccoli::new(scene)), |scene| {
        Box::new(Parry::new(scene, FixedSearch::TreeAgainstTree))
    }];
    if has_fixed {
        peers.push(|scene| Box::new(Parry::new(scene, FixedSearch::EachMover)));
    }
    peers
}

struct Collide {
    broad: BroadPhase,
    fixed: Obstacles,
}

impl Contender for Collide {
    fn name(&self) -> &'static str {
        "collide"
    }

    fn find_pairs(&mut self, scene: &Scene) {
        std::hint::black_box(self.broad.pairs(&scene.moving));
        if !scene.fixed.is_empty() {
            std::hint::black_box(self.broad.pairs_with(&scene.moving, &self.fixed));
        }
    }

    fn pairs(&self, scene: &Scene) -> Vec<[u32; 2]> {
        // The lists are only lent, so they are found again here rather than copied in the timed work.
        let mut broad = self.broad.clone();
        let mut pairs = broad.pairs(&scene.moving).to_vec();
        let with_fixed = broad.pairs_with(&scene.moving, &self.fixed).iter();
        pairs.extend(with_fixed.map(|&[mover, fixed]| [mover, fixed + scene.moving.len() as u32]));
        pairs
    }
}

impl Contender for TunedGrid {
    fn name(&self) -> &'static str {
        "grid"
    }

    fn find_pairs(&mut self, scene: &Scene) {
        self.tick(&scene.moving);
    }

    fn pairs(&self, _: &Scene) -> Vec<[u32; 2]> {
        self.listed()
    }
}

/// broccoli's tree, rebuilt each tick from an array left in the last tick's order. The fixed boxes' tree is built once.
struct Broccoli {
    movers: Vec<(Rect<f32>, u32)>,
    fixed: Vec<(Rect<f32>, u32)>,
    fixed_tree: broccoli::TreeData<f32>,
    pairs: Vec<[u32; 2]>,
}

fn rect(aabb: &Aabb) -> Rect<f32> {
    broccoli::rect(aabb.min.x, aabb.max.x, aabb.min.y, aabb.max.y)
}

impl Broccoli {
    fn new(scene: &Scene) -> Self {
        let movers = scene.moving.iter().map(rect).zip(0..).collect();
        let mut fixed: Vec<_> = scene.fixed.iter().map(rect).zip(scene.moving.len() as u32..).collect();
        let fixed_tree = broccoli::Tree::new(&mut fixed).get_tree_data();
        Self { movers, fixed, fixed_tree, pairs: Vec::new() }
    }
}

impl Contender for Broccoli {
    fn name(&self) -> &'static str {
        "broccoli"
    }

    fn find_pairs(&mut self, scene: &Scene) {
        self.pairs.clear();
        for (bounds, index) in &mut self.movers {
            *bounds = rect(&scene.moving[*index as usize]);
        }
        broccoli::Tree::new(&mut self.movers).find_colliding_pairs(|a, b| self.pairs.push([a.1, b.1]));
        if !self.fixed.is_empty() {
            let mut tree = broccoli::Tree::from_tree_data(&mut self.fixed, &self.fixed_tree);
            for (mut bounds, mover) in self.movers.iter().copied() {
                // Unlike its search for pairs, broccoli's area query leaves out what only touches.
                for range in [&mut bounds.x, &mut bounds.y] {
                    range.start = range.start.next_down();
                    range.end = range.end.next_up();
                }
                let bounds = broccoli::aabb::pin::AabbPin::new(&mut bounds);
                tree.find_all_intersect_rect(bounds, |_, fixed| self.pairs.push([mover, fixed.1]));
            }
        }
    }

    fn pairs(&self, _: &Scene) -> Vec<[u32; 2]> {
        self.pairs.clone()
    }
}

#[derive(Clone, Copy)]
/// How parry2d finds the pairs of a mover and a fixed box.
enum FixedSearch {
    TreeAgainstTree,
    EachMover,
}

/// A `Bvh` with tight leaves, refitted each tick and optimised once a block. The fixed boxes have their own.
struct Parry {
    movers: Bvh,
    fixed: Bvh,
    search: FixedSearch,
    workspace: BvhWorkspace,
    ticks: usize,
    pairs: Vec<[u32; 2]>,
}

pub fn parry_aabb(aabb: &Aabb) -> parry2d::bounding_volume::Aabb {
    parry2d::bounding_volume::Aabb::new(aabb.min.to_array().into(), aabb.max.to_array().into())
}

impl Parry {
    fn new(scene: &Scene, search: FixedSearch) -> Self {
        let tree = |boxes: &[Aabb]| {
            Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(parry_aabb).enumerate())
        };
        let movers = tree(&scene.moving);
        let fixed = tree(&scene.fixed);
        Self { movers, fixed, search, workspace: BvhWorkspace::default(), ticks: 0, pairs: Vec::new() }
    }
}

impl Contender for Parry {
    fn name(&self) -> &'static str {
        "parry2d"
    }

    fn find_pairs(&mut self, scene: &Scene) {
        self.pairs.clear();
        for (aabb, index) in scene.moving.iter().zip(0..) {
            self.movers.insert_or_update_partially(parry_aabb(aabb), index, 0.0);
        }
        self.ticks += 1;
        if self.ticks.is_multiple_of(BLOCK) {
            self.movers.optimize_incremental(&mut self.workspace);
        }
        self.movers.refit(&mut self.workspace);
        self.movers
            .traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| self.pairs.push([a, b]));

        let first_fixed = scene.moving.len() as u32;
        match self.search {
            _ if scene.fixed.is_empty() => {}
            FixedSearch::TreeAgainstTree => {
                let found = self.movers.leaf_pairs(&self.fixed, |a, b| a.intersects(b));
                self.pairs.extend(found.map(|(mover, fixed)| [mover, fixed + first_fixed]));
            }
            FixedSearch::EachMover => {
                for (aabb, mover) in scene.moving.iter().zip(0..) {
                    let aabb = parry_aabb(aabb);
                    self.pairs
                        .extend(self.fixed.intersect_aabb(&aabb).map(|fixed| [mover, fixed + first_fixed]));
                }
            }
        }
    }

    fn pairs(&self, _: &Scene) -> Vec<[u32; 2]> {
        self.pairs.clone()
    }
}
