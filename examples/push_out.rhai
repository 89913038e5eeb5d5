// A common repair: ignore a missile that is leaving, mirror the others, and push them out of the solid.
fn bounce(contact) {
    let n = contact.normal;
    let closing = -dot(contact.velocity - contact.surface_velocity, n);
    if closing <= 0 { return; }
    #{
        velocity: contact.velocity + n * ((1 + contact.reflector.restitution) * closing),
        position: contact.position + n * contact.depth,
    }
}
