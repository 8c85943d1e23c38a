use super::Task;
use crate::handles::Handles;
use crate::hazard::Hazard;
use crate::status::Status;
use std::collections::BinaryHeap;

pub static GRAPHS: Handles<Graph> = Handles::new("graph", Status::INVALID_VALUE);
pub static EXECUTABLES: Handles<Graph> = Handles::new("executable graph", Status::INVALID_VALUE);

/// A captured task, and the indices of the earlier nodes that it depends on.
pub struct Node {
    pub task: Task,
    pub after: Vec<usize>,
}

pub struct Graph {
    pub(super) tasks: Vec<Task>,
}

impl Graph {
    /// Orders the nodes newest first as far as their dependencies allow, so that a missing one
    /// shows.
    pub(super) fn new(nodes: Vec<Node>) -> Self {
        let follows = |index: usize| nodes[index].after.contains(&(index - 1));
        Hazard::GraphBranches.stop_if(|| !(1..nodes.len()).all(follows));
        let mut unmet: Vec<_> = nodes.iter().map(|node| node.after.len()).collect();
        let mut dependents = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            node.after.iter().for_each(|&earlier| dependents[earlier].push(index));
        }
        let mut ready: BinaryHeap<_> = (0..nodes.len()).filter(|&it| unmet[it] == 0).collect();
        let mut left: Vec<_> = nodes.into_iter().map(|node| Some(node.task)).collect();
        let mut tasks = Vec::new();
        while let Some(index) = ready.pop() {
            tasks.extend(left[index].take());
            for &dependent in &dependents[index] {
                unmet[dependent] -= 1;
                if unmet[dependent] == 0 {
                    ready.push(dependent);
                }
            }
        }
        Self { tasks }
    }
}
