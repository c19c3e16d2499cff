"""OpenMM's forces and a short simulation of charged dimers with particle-mesh Ewald, against its Reference platform."""
import itertools

import numpy as np
import openmm

from conformance.clients.support import Array, expect_close

SIDE = 6
SPACING = 0.45


def make_system() -> tuple[openmm.System, Array]:
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors(*np.eye(3) * SIDE * SPACING)
    bonds = openmm.HarmonicBondForce()
    pairs = openmm.NonbondedForce()
    pairs.setNonbondedMethod(openmm.NonbondedForce.PME)
    # Left to themselves, platforms choose different grids.
    pairs.setPMEParameters(3, 24, 24, 24)
    positions = []
    for site in itertools.product(range(SIDE), repeat=3):
        for end, charge in enumerate([0.4, -0.4]):
            last = system.addParticle(16)
            pairs.addParticle(charge, 0.25, 0.5)
            positions.append(np.array(site) * SPACING + 0.07 * end)
        bonds.addBond(last - 1, last, 0.12, 1e4)
        pairs.addException(last - 1, last, 0, 1, 0)
    system.addForce(bonds)
    system.addForce(pairs)
    return system, np.array(positions) + np.random.default_rng(1).uniform(-0.02, 0.02, (len(positions), 3))


def simulate(platform: str) -> tuple[Array, Array]:
    """The forces at the start and the positions at the end."""
    system, positions = make_system()
    integrator = openmm.VerletIntegrator(0.001)
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName(platform))
    context.setPositions(positions)
    forces = context.getState(getForces=True).getForces(asNumpy=True)
    integrator.step(50)
    return np.array(forces), np.array(context.getState(getPositions=True).getPositions(asNumpy=True))


(forces, positions), (expected_forces, expected_positions) = simulate("OpenCL"), simulate("Reference")
expect_close("forces", forces, expected_forces, 1e-4 * np.abs(expected_forces).max())
expect_close("positions", positions, expected_positions, 1e-5)
