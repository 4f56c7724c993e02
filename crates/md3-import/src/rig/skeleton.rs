//! The tree of the bones that move the surface, as an anatomist would draw it.
//!
//! A file's own tree is an animator's: it has controls that move nothing, feet that hang from the root, and
//! Rigify's chains that hang from one another's controls. Here controls are dropped, and each loose chain is hung
//! from the bone that it grows out of.

use md3::glam::Vec3;

use crate::math::{bounds, max_by_score, triangle_area};
use crate::scene::{Pose, Property, Roles, Scene, Skinner, Triangle};
use crate::words::Words;

/// A bone with less of the surface than this may be a root that stray vertices fell to.
const STRAY_SHARE: f32 = 0.003;
/// How many of a loose chain's controls are searched for one that stands for a bone.
const MAX_CONTROLS: usize = 8;

/// The part of the surface that a bone, or a subtree, moves.
#[derive(Clone, Copy)]
pub struct Region {
    pub area: f32,
    /// The sum of its points, each times its area.
    moment: Vec3,
    min: Vec3,
    max: Vec3,
}

impl Region {
    const EMPTY: Self = Self { area: 0.0, moment: Vec3::ZERO, min: Vec3::MAX, max: Vec3::MIN };

    fn add(&mut self, other: Self) {
        self.area += other.area;
        self.moment += other.moment;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    pub fn center(&self) -> Vec3 {
        self.moment / self.area.max(f32::MIN_POSITIVE)
    }

    /// The region's least distance along a signed axis.
    pub fn bottom(&self, up: Vec3) -> f32 {
        self.min.dot(up).min(self.max.dot(up))
    }

    /// The region's greatest distance along a signed axis.
    pub fn top(&self, up: Vec3) -> f32 {
        self.min.dot(up).max(self.max.dot(up))
    }
}

/// Every list but `bones` is indexed by the scene's nodes, of which only some are bones.
pub struct Skeleton {
    /// The nodes that are bones, parents first.
    pub bones: Vec<usize>,
    pub parent: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// Where each bone starts.
    pub joints: Vec<Vec3>,
    /// The words of each bone's name.
    pub words: Vec<Words>,
    /// The region that each bone moves itself.
    pub own: Vec<Region>,
    /// The region that each bone and its descendants move.
    pub under: Vec<Region>,
    /// The vertices that each bone moves most.
    pub points: Vec<Vec<Vec3>>,
}

/// A tree of bones that is still to be hung from the body, and the likeliest bone for that so far.
struct LooseChain {
    root: usize,
    host: usize,
    cost: f32,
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
            own: vec![Region::EMPTY; count],
            under: Vec::new(),
            points: vec![Vec::new(); count],
        };
        skeleton.share_surface(scene, pose, triangles, given);
        let roots = skeleton.link_bones(scene, given);
        let root = skeleton.join_trees(scene, &roots)?;
        skeleton.bones = skeleton.subtree(root);
        skeleton.under = skeleton.summed_regions(&skeleton.bones);
        skeleton.under[root].area.is_normal().then_some(skeleton)
    }

    /// Shares the area of `triangles` among the nodes, by their weights.
    fn share_surface(&mut self, scene: &Scene, pose: &Pose, triangles: &[Triangle], given: &Roles) {
        let positions = Skinner::new(scene, pose).positions();
        let carriers = carriers(scene, given);
        let mut vertex_areas = vec![0.0; positions.len()];
        for triangle in triangles {
            let third = triangle_area(triangle.vertices.map(|vertex| positions[vertex as usize])) / 3.0;
            for vertex in triangle.vertices {
                vertex_areas[vertex as usize] += third;
            }
        }
        for vertex in scene.vertex_indices().filter(|&vertex| vertex_areas[vertex as usize] > 0.0) {
            let point = positions[vertex as usize];
            for (node, weight) in scene.nodes_of(vertex) {
                let area = vertex_areas[vertex as usize] * weight;
                self.own[carriers[node]].add(Region { area, moment: point * area, min: point, max: point });
            }
            self.points[carriers[scene.main_node(vertex)]].push(point);
        }
        // A faint weight may reach far, so a bone's box is that of the vertices that are its own, if it has any.
        for (region, points) in self.own.iter_mut().zip(&self.points) {
            if !points.is_empty() {
                [region.min, region.max] = bounds(points.iter().copied());
            }
        }
    }

    /// Links the nodes that move some surface, and those between two that do, as the file has them. Returns the
    /// roots of the trees that this makes.
    fn link_bones(&mut self, scene: &Scene, given: &Roles) -> Vec<usize> {
        let nodes = 0..scene.nodes.len();
        let total: f32 = self.own.iter().map(|region| region.area).sum();
        let mut leads_to_surface: Vec<bool> =
            nodes.clone().map(|node| self.own[node].area > 0.0 || given.contains(node)).collect();
        for (child, parent) in scene.children_and_parents().rev() {
            leads_to_surface[parent] |= leads_to_surface[child];
        }
        let mut roots = Vec::new();
        let mut is_in_body = vec![false; nodes.len()];
        for node in nodes.filter(|&node| leads_to_surface[node]) {
            let area = self.own[node].area;
            self.parent[node] = scene.nodes[node].parent.filter(|&parent| is_in_body[parent]);
            is_in_body[node] =
                self.parent[node].is_some() || area > STRAY_SHARE * total || given.contains(node);
            match self.parent[node] {
                Some(parent) => self.children[parent].push(node),
                None if is_in_body[node] || area > 0.0 => roots.push(node),
                None => {}
            }
        }
        roots
    }

    /// Joins the trees into one, nearest first, as Prim's algorithm does. Returns its root.
    fn join_trees(&mut self, scene: &Scene, roots: &[usize]) -> Option<usize> {
        let bones: Vec<usize> = roots.iter().flat_map(|&root| self.subtree(root)).collect();
        self.under = self.summed_regions(&bones);
        let mut body = Region::EMPTY;
        for &root in roots {
            body.add(self.under[root]);
        }
        // The trunk is the most central of the large trees.
        let largest = roots.iter().map(|&root| self.under[root].area).fold(0.0, f32::max);
        let large = roots.iter().copied().filter(|&root| self.under[root].area >= 0.5 * largest);
        let trunk = max_by_score(large, |&root| -self.under[root].center().distance(body.center()))?;

        let others = roots.iter().filter(|&&root| root != trunk);
        let mut loose: Vec<_> =
            others.map(|&root| LooseChain { root, host: trunk, cost: f32::MAX }).collect();
        let mut last_joined = trunk;
        loop {
            for host in self.subtree(last_joined).into_iter().filter(|&bone| self.own[bone].area > 0.0) {
                for chain in &mut loose {
                    let cost = self.joining_cost(scene, chain.root, host, last_joined == trunk, &body);
                    if cost < chain.cost {
                        chain.host = host;
                        chain.cost = cost;
                    }
                }
            }
            let Some(cheapest) = max_by_score(0..loose.len(), |&at| -loose[at].cost) else {
                return Some(trunk);
            };
            let LooseChain { root, host, .. } = loose.remove(cheapest);
            self.parent[root] = Some(host);
            self.children[host].push(root);
            last_joined = root;
        }
    }

    /// How unlikely it is that the chain at `root` grows out of `host`, as a distance.
    fn joining_cost(
        &self,
        scene: &Scene,
        root: usize,
        host: usize,
        is_host_in_trunk: bool,
        body: &Region,
    ) -> f32 {
        let region = self.own[host];
        let body_size = body.min.distance(body.max);
        // A body branches outward.
        let is_host_farther_out =
            region.center().distance(body.center()) > self.under[root].center().distance(body.center());
        if is_host_farther_out && !is_host_in_trunk {
            return f32::MAX;
        }
        // A control that the chain hangs from, and that is where a bone is, stands for that bone.
        let is_at_host = |control: usize| self.joints[control].distance(self.joints[host]) < 1e-4 * body_size;
        if let Some(steps) = scene.ancestors(root).take(MAX_CONTROLS).position(is_at_host) {
            return 1e-4 * body_size * steps as f32;
        }
        let joint = self.joints[root];
        let distance_outside = joint.distance(joint.max(region.min).min(region.max));
        let handicap = if is_host_in_trunk { 0.0 } else { 0.01 * body_size };
        distance_outside + 0.2 * joint.distance(region.center()) + handicap
    }

    /// For each node, its own region with those of its descendants.
    fn summed_regions(&self, parents_first: &[usize]) -> Vec<Region> {
        let mut sums = self.own.clone();
        for &bone in parents_first.iter().rev() {
            if let Some(parent) = self.parent[bone] {
                let region = sums[bone];
                sums[parent].add(region);
            }
        }
        sums
    }

    /// The whole surface.
    pub fn body(&self) -> Region {
        self.under[self.bones[0]]
    }

    /// A bone and all under it, parents first.
    pub fn subtree(&self, bone: usize) -> Vec<usize> {
        let mut bones = vec![bone];
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(&self.children[bone]);
            next += 1;
        }
        bones
    }

    /// A bone, its parent, and so on.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(bone), |&bone| self.parent[bone])
    }

    /// Whether `bone` is `ancestor` or hangs from it.
    pub fn is_under(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|other| other == ancestor)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> usize {
        let is_over_a = self.marks(self.lineage(a));
        self.lineage(b).find(|&bone| is_over_a[bone]).unwrap_or(self.bones[0])
    }

    /// For each node, whether it is among `bones`.
    pub fn marks(&self, bones: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marks = vec![false; self.parent.len()];
        for bone in bones {
            marks[bone] = true;
        }
        marks
    }

    /// The vertices of a bone and of all under it.
    pub fn points_under(&self, bone: usize) -> impl Iterator<Item = Vec3> + '_ {
        self.subtree(bone).into_iter().flat_map(|bone| self.points[bone].iter().copied())
    }
}

/// For each node, the bone that it is fixed to. A mesh that hangs from a joint is part of that joint, but in a
/// figure with no skin the meshes may be the bones themselves.
fn carriers(scene: &Scene, given: &Roles) -> Vec<usize> {
    let count = scene.nodes.len();
    let mut is_bone = vec![false; count];
    let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
    let moved = channels.filter(|channel| channel.property != Property::Weights).map(|channel| channel.node);
    for node in moved.chain(given.nodes()) {
        is_bone[node] = true;
    }
    let mut has_mesh = vec![false; count];
    for primitive in &scene.primitives {
        has_mesh[primitive.node] = true;
    }
    let mut children_with_meshes = vec![0; count];
    for (child, parent) in scene.children_and_parents() {
        children_with_meshes[parent] += usize::from(has_mesh[child]);
    }

    let mut carriers: Vec<usize> = (0..count).collect();
    let mut is_on_joint: Vec<bool> = scene.nodes.iter().map(|node| node.is_joint).collect();
    for (node, parent) in scene.children_and_parents() {
        is_on_joint[node] |= is_on_joint[parent];
        // An exporter often puts a limb's mesh in a node of its own, under the node that turns the limb.
        let is_parents_mesh =
            scene.subtree(node).len() == 1 && !has_mesh[parent] && children_with_meshes[parent] == 1;
        if !scene.nodes[node].is_joint && (is_on_joint[parent] || (is_parents_mesh && !is_bone[node])) {
            carriers[node] = carriers[parent];
        }
    }
    carriers
}
