// The trigger rule: reverse the velocity, then turn it by twice the angle to the centre.
fn bounce(contact) {
    let v = contact.velocity;
    let to_centre = contact.aim - contact.position;
    let turned = rotate(-v, 2 * (angle(to_centre) - angle(v)));

    // A soft reflector keeps only a share of the speed along that line.
    let lost = 1 - contact.reflector.restitution;
    if lost == 0 { return turned; }
    let along = rotate(vec(1, 0), angle(to_centre));
    turned - along * (lost * dot(turned, along))
}
