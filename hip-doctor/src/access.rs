//! Explains why a runtime sees no card.

use std::collections::BTreeMap;

use hip_build::Platform;

use crate::machine::{Machine, Node, node_names};
use crate::problem::{Problem, Stops};

/// Those of the variables that bear on the visible cards that are set.
pub type Variables = BTreeMap<&'static str, String>;

const ROCR: &str = "ROCR_VISIBLE_DEVICES";
const HIP: &str = "HIP_VISIBLE_DEVICES";
const CUDA: &str = "CUDA_VISIBLE_DEVICES";
const ORDINAL: &str = "GPU_DEVICE_ORDINAL";
const JOB: &str = "SLURM_JOB_ID";

const ASK_SLURM: &str =
    "ask Slurm for a card with --gres=dcu:1 (or gpu:1), and start the program inside that job";

pub fn variables() -> Variables {
    let value = |name| Some((name, std::env::var_os(name)?.to_string_lossy().into_owned()));
    [ROCR, HIP, CUDA, ORDINAL, JOB].into_iter().filter_map(value).collect()
}

/// Every likely reason for which the runtime of `platform` found no card; at least one.
pub fn no_card(platform: Platform, machine: &Machine, variables: &Variables) -> Vec<Problem> {
    if machine.control_node(platform).is_none() {
        return vec![no_driver(platform, machine, variables)];
    }
    let hidden = stacked(platform, variables, Stops::Run).or_else(|| filtered(platform, variables));
    let causes: Vec<_> = closed_node(platform, machine).into_iter().chain(hidden).collect();
    if !causes.is_empty() {
        return causes;
    }
    vec![no_gres(variables).unwrap_or_else(|| {
        Problem::new(
            "no-card",
            Stops::Run,
            "the driver is loaded, but the runtime finds no card",
            "use a toolkit that suits the card and its driver (DTK for a DCU, not ROCm); in a \
             container, pass in each card's node",
        )
    })]
}

fn no_driver(platform: Platform, machine: &Machine, variables: &Variables) -> Problem {
    let other = match platform {
        Platform::Nvidia => Platform::Amd,
        Platform::Amd | Platform::Cpu => Platform::Nvidia,
    };
    if machine.pci_cards.contains(&platform) {
        let (control, _) = node_names(platform);
        let cause = format!("a card is on the PCI bus, but {control} does not exist");
        let cure = "have the driver loaded; in a container, pass in the driver's nodes";
        return Problem::new("no-driver", Stops::Run, cause, cure);
    }
    if machine.control_node(other).is_some() {
        let cause = format!("the toolkit is for {platform}, but the driver here is for {other}");
        let cure = format!("set HIP_PLATFORM={other} and rebuild");
        return Problem::new("other-vendor", Stops::Run, cause, cure);
    }
    no_gres(variables).unwrap_or_else(|| {
        Problem::new(
            "no-card",
            Stops::Run,
            "this machine has no card",
            "on a login node that is normal: check it with --build-only, and run the doctor \
             again in a job with --gres=dcu:1; elsewhere, build with HIP_PLATFORM=cpu",
        )
    })
}

fn no_gres(variables: &Variables) -> Option<Problem> {
    let cause = format!("Slurm job {} has no card here", variables.get(JOB)?);
    Some(Problem::new("no-gres", Stops::Run, cause, ASK_SLURM))
}

/// A job needs the control node, and only those cards' nodes that it was given.
fn closed_node(platform: Platform, machine: &Machine) -> Option<Problem> {
    let is_closed = |node: &&Node| node.error.is_some();
    let cards = machine.card_nodes(platform);
    let card = cards.first().filter(|_| cards.iter().all(is_closed));
    let node = machine.control_node(platform).filter(is_closed).or(card.copied())?;
    let cause = format!("{} does not open: {}", node.path, node.error.as_ref()?);
    if node.fenced_off {
        return Some(Problem::new("no-gres", Stops::Run, cause, ASK_SLURM));
    }
    let cure = format!(
        "it has mode {} and group {}: ask the administrator for access, usually through that \
         group, and log in again",
        node.mode, node.group
    );
    Some(Problem::new("node-closed", Stops::Run, cause, cure))
}

/// Objects if a second filter asks for more cards than `ROCR_VISIBLE_DEVICES` leaves.
pub fn stacked(platform: Platform, variables: &Variables, stops: Stops) -> Option<Problem> {
    let first = variables.get(ROCR).filter(|_| platform == Platform::Amd)?;
    let listed = |name| Some((name, variables.get(name).filter(|list| !list.is_empty())?));
    let (name, second) = listed(HIP).or_else(|| listed(CUDA))?;
    let left = first.split_terminator(',').count();
    let mut numbers = second.split(',').filter_map(|entry| entry.trim().parse().ok());
    let missing: usize = numbers.find(|&number| number >= left)?;
    Some(Problem::new(
        "stacked-variables",
        stops,
        format!(
            "{ROCR}={first:?} leaves {left} card(s), numbered from 0, and {name}={second:?} then \
             asks for number {missing}"
        ),
        format!("unset {name}"),
    ))
}

fn filtered(platform: Platform, variables: &Variables) -> Option<Problem> {
    let filters: &[&str] = match platform {
        Platform::Nvidia => &[CUDA],
        Platform::Amd | Platform::Cpu => &[ROCR, HIP, CUDA, ORDINAL],
    };
    let set = variables.iter().filter(|(name, _)| filters.contains(name));
    let set: Vec<_> = set.map(|(name, list)| format!("{name}={list:?}")).collect();
    (!set.is_empty()).then(|| {
        Problem::new(
            "hidden-cards",
            Stops::Run,
            format!("no card is visible with {}", set.join(" and ")),
            "unset what you set yourself, since even an empty list can hide every card; if Slurm \
             set it, ask for a card with --gres",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A test cannot make a real file fail with `EPERM`.
    #[test]
    fn cards_that_a_cgroup_fences_off_point_to_gres() {
        let node = |path: &str, fenced_off: bool| Node {
            path: path.to_owned(),
            mode: "0666".to_owned(),
            group: "video".to_owned(),
            error: fenced_off.then(|| "Operation not permitted".to_owned()),
            fenced_off,
        };
        let mut machine = Machine {
            nodes: vec![node("/dev/kfd", false), node("/dev/dri/renderD128", true)],
            pci_cards: Vec::new(),
        };
        assert_eq!(closed_node(Platform::Amd, &machine).unwrap().id, "no-gres");

        machine.nodes.push(node("/dev/dri/renderD129", false));
        assert!(closed_node(Platform::Amd, &machine).is_none());
    }
}
