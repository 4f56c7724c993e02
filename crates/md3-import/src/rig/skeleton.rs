//! The tree of the bones that move the surface, as an anatomist would draw it.
//!
//! A file's own tree is an animator's: it has controls that move nothing, feet that hang from the root, and
//! Rigify's chains that hang from one another's controls. Here controls are dropped, and each loose chain is hung
//! from the bone that it grows out of.

use md3::glam::Vec3;

use super::Roles;
use crate::math::{area, best};
use crate::pose::{Pose, Skinner};
use crate::scene::{Scene, Triangle};
use crate::words::Words;

/// A bone with less of the surface than this may be a root that stray vertices fell to.
const STRAY_SHARE: f32 = 0.003;

/// The surface that a bone, or a subtree, moves.
#[derive(Clone, Copy)]
pub struct Flesh {
    pub area: f32,
    moment: Vec3,
    pub min: Vec3,
    pub max: Vec3,
}

impl Flesh {
    const NONE: Self = Self { area: 0.0, moment: Vec3::ZERO, min: Vec3::MAX, max: Vec3::MIN };

    fn add(&mut self, other: Self) {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        *self = Self { area: self.area + other.area, moment: self.moment + other.moment, min, max };
    }

    pub fn center(&self) -> Vec3 {
        self.moment / self.area.max(f32::MIN_POSITIVE)
    }

    /// Its least and greatest distance along a signed axis.
    pub fn span(&self, axis: Vec3) -> [f32; 2] {
        let (a, b) = (self.min.dot(axis), self.max.dot(axis));
        [a.min(b), a.max(b)]
    }
}

/// Everything is indexed by the scene's nodes, of which only some are bones.
pub struct Skeleton {
    /// Parents first.
    pub bones: Vec<usize>,
    pub parent: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    pub joints: Vec<Vec3>,
    pub words: Vec<Words>,
    pub own: Vec<Flesh>,
    /// A bone's own flesh and its descendants'.
    pub under: Vec<Flesh>,
    /// The vertices that each bone moves most.
    pub points: Vec<Vec<Vec3>>,
}

impl Skeleton {
    /// `None` if nothing has any area. The nodes in `given` are bones even if they move nothing.
    pub fn new(scene: &Scene, pose: &Pose, triangles: &[Triangle], given: &Roles) -> Option<Self> {
        let count = scene.nodes.len();
        let mut skeleton = Self {
            bones: Vec::new(),
            parent: vec![None; count],
            children: vec![Vec::new(); count],
            joints: (0..count).map(|node| pose.origin(node)).collect(),
            words: scene.nodes.iter().map(|node| Words::of(&node.name)).collect(),
            own: vec![Flesh::NONE; count],
            under: Vec::new(),
            points: vec![Vec::new(); count],
        };
        skeleton.weigh(scene, pose, triangles, given);
        let roots = skeleton.link(scene, given);
        let root = skeleton.graft(scene, roots)?;
        skeleton.bones = skeleton.subtree(root);
        skeleton.sum(&skeleton.bones.clone());
        skeleton.under[root].area.is_normal().then_some(skeleton)
    }

    fn weigh(&mut self, scene: &Scene, pose: &Pose, triangles: &[Triangle], given: &Roles) {
        let (positions, carriers) = (Skinner::new(scene, pose).positions(), carriers(scene, given));
        let mut shares = vec![0.0; positions.len()];
        for triangle in triangles {
            let third = area(triangle.vertices.map(|vertex| positions[vertex as usize])) / 3.0;
            triangle.vertices.iter().for_each(|&vertex| shares[vertex as usize] += third);
        }
        for (vertex, (&point, &share)) in
            (0..).zip(positions.iter().zip(&shares)).filter(|(_, (_, share))| **share > 0.0)
        {
            for (node, weight) in scene.nodes_of(vertex) {
                let area = share * weight;
                self.own[carriers[node]].add(Flesh { area, moment: point * area, min: point, max: point });
            }
            self.points[carriers[scene.main_node(vertex)]].push(point);
        }
        // A faint weight may reach far, so a bone's box is that of the vertices that are its own, if it has any.
        for (flesh, points) in self.own.iter_mut().zip(&self.points).filter(|(_, points)| !points.is_empty())
        {
            [flesh.min, flesh.max] = crate::math::bounds(points.iter().copied());
        }
    }

    /// Keeps the nodes that have flesh, and those between two that have. Returns the roots.
    fn link(&mut self, scene: &Scene, given: &Roles) -> Vec<usize> {
        let total: f32 = self.own.iter().map(|flesh| flesh.area).sum();
        let is_given = |node| given.contains(node);
        let mut leads_to_flesh: Vec<_> =
            (0..self.own.len()).map(|node| self.own[node].area > 0.0 || is_given(node)).collect();
        for node in (0..self.own.len()).rev() {
            if let Some(parent) = scene.nodes[node].parent {
                leads_to_flesh[parent] |= leads_to_flesh[node];
            }
        }
        let (mut roots, mut is_in_body) = (Vec::new(), vec![false; self.own.len()]);
        for node in (0..self.own.len()).filter(|&node| leads_to_flesh[node]) {
            self.parent[node] = scene.nodes[node].parent.filter(|&parent| is_in_body[parent]);
            is_in_body[node] =
                self.parent[node].is_some() || self.own[node].area > STRAY_SHARE * total || is_given(node);
            match self.parent[node] {
                Some(parent) => self.children[parent].push(node),
                None if is_in_body[node] || self.own[node].area > 0.0 => roots.push(node),
                None => {}
            }
        }
        roots
    }

    /// Joins the trees into one, nearest first, as Prim's algorithm does. Returns its root.
    fn graft(&mut self, scene: &Scene, mut roots: Vec<usize>) -> Option<usize> {
        self.sum(&roots.iter().flat_map(|&root| self.subtree(root)).collect::<Vec<_>>());
        let mut whole = Flesh::NONE;
        roots.iter().for_each(|&root| whole.add(self.under[root]));
        let largest = roots.iter().map(|&root| self.under[root].area).fold(0.0, f32::max);
        let large = roots.iter().copied().filter(|&root| self.under[root].area >= 0.5 * largest);
        let trunk = best(large, |&root| -self.under[root].center().distance(whole.center()))?;
        roots.retain(|&root| root != trunk);

        let mut loose: Vec<_> = roots.into_iter().map(|root| (root, trunk, f32::MAX)).collect();
        let mut added = trunk;
        loop {
            for bone in self.subtree(added).into_iter().filter(|&bone| self.own[bone].area > 0.0) {
                for (root, host, least) in &mut loose {
                    let distance = self.distance(scene, *root, bone, added == trunk, &whole);
                    if distance < *least {
                        (*host, *least) = (bone, distance);
                    }
                }
            }
            let Some(nearest) = best(0..loose.len(), |&at| -loose[at].2) else { return Some(trunk) };
            let (root, host, _) = loose.remove(nearest);
            self.parent[root] = Some(host);
            self.children[host].push(root);
            added = root;
        }
    }

    /// How unlikely it is that the chain at `root` grows out of `host`.
    fn distance(&self, scene: &Scene, root: usize, host: usize, is_trunk: bool, whole: &Flesh) -> f32 {
        let (joint, flesh, size) = (self.joints[root], self.own[host], whole.min.distance(whole.max));
        let reach = |center: Vec3| center.distance(whole.center());
        // A body branches outward.
        if !is_trunk && reach(flesh.center()) > reach(self.under[root].center()) {
            return f32::MAX;
        }
        // A control that the chain hangs from, and that is where a bone is, stands for that bone.
        let is_twin = |control: usize| self.joints[control].distance(self.joints[host]) < 1e-4 * size;
        if let Some(steps) = scene.ancestors(root).take(8).position(is_twin) {
            return 1e-4 * size * steps as f32;
        }
        let outside = joint.distance(joint.max(flesh.min).min(flesh.max));
        outside + 0.2 * joint.distance(flesh.center()) + if is_trunk { 0.0 } else { 0.01 * size }
    }

    fn sum(&mut self, parents_first: &[usize]) {
        self.under = self.own.clone();
        for &bone in parents_first.iter().rev() {
            if let Some(parent) = self.parent[bone] {
                let flesh = self.under[bone];
                self.under[parent].add(flesh);
            }
        }
    }

    pub fn whole(&self) -> Flesh {
        self.under[self.bones[0]]
    }

    /// A bone and all under it, parents first.
    pub fn subtree(&self, bone: usize) -> Vec<usize> {
        let (mut all, mut next) = (vec![bone], 0);
        while let Some(&bone) = all.get(next) {
            all.extend(&self.children[bone]);
            next += 1;
        }
        all
    }

    /// A bone, its parent, and so on.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(bone), |&bone| self.parent[bone])
    }

    pub fn is_under(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|other| other == ancestor)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> usize {
        let mut is_over_a = vec![false; self.parent.len()];
        self.lineage(a).for_each(|bone| is_over_a[bone] = true);
        self.lineage(b).find(|&bone| is_over_a[bone]).unwrap_or(self.bones[0])
    }

    /// The vertices of a bone and of all under it.
    pub fn points_under(&self, bone: usize) -> impl Iterator<Item = Vec3> + '_ {
        self.subtree(bone).into_iter().flat_map(|bone| self.points[bone].iter().copied())
    }
}

/// For each node, the bone that it is fixed to. A mesh that hangs from a joint is that joint's flesh, but in a
/// figure with no skin the meshes may be the bones themselves.
fn carriers(scene: &Scene, given: &Roles) -> Vec<usize> {
    let count = scene.nodes.len();
    let (mut is_bone, mut has_mesh, mut children) = (vec![false; count], vec![false; count], vec![0; count]);
    let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
    let moved = channels
        .filter(|channel| channel.property != crate::clip::Property::Weights)
        .map(|channel| channel.node);
    moved.chain(given.nodes()).for_each(|node| is_bone[node] = true);
    scene.primitives.iter().for_each(|primitive| has_mesh[primitive.node] = true);
    for (node, parent) in (0..count).filter_map(|node| Some((node, scene.nodes[node].parent?))) {
        children[parent] += usize::from(has_mesh[node]);
    }
    let (mut carriers, mut is_on_joint) = (Vec::<usize>::new(), vec![false; count]);
    for (index, node) in scene.nodes.iter().enumerate() {
        is_on_joint[index] = node.is_joint || node.parent.is_some_and(|parent| is_on_joint[parent]);
        let is_only_mesh =
            |parent: usize| node.end == index + 1 && !has_mesh[parent] && children[parent] == 1;
        let is_fixed = |&parent: &usize| {
            !node.is_joint && (is_on_joint[parent] || (!is_bone[index] && is_only_mesh(parent)))
        };
        carriers.push(node.parent.filter(is_fixed).map_or(index, |parent| carriers[parent]));
    }
    carriers
}
