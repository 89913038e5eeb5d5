void Awake() { Time.fixedDeltaTime = 1f / SUBSTEP_RATEf; } // +substeps
// == trigger circle
// Call it as an overlap begins. `reach` is the sum of the two radii.
static void Bounce(ref Vector2 position, ref Vector2 velocity, Vector2 centre, float reach) {
    Vector2 offset = position - centre;
    float along = Vector2.Dot(offset, velocity), speed2 = velocity.sqrMagnitude; // +normal
    float square = along * along - speed2 * (offset.sqrMagnitude - reach * reach); // +normal
    offset -= velocity * (along + Mathf.Sqrt(Mathf.Max(0, square))) / speed2; // +normal
    if (Vector2.Dot(velocity, offset) >= 0) return; // +approach
    position = centre + offset; // +rewind
    velocity = Vector2.Reflect(velocity, offset.normalized);
}
// == trigger box
// Call it as an overlap with an upright box begins. `half` is half its size.
static void Bounce(Vector2 position, ref Vector2 velocity, Vector2 centre, Vector2 half) {
    Vector2 offset = position - centre, gap = new Vector2(Mathf.Abs(offset.x), Mathf.Abs(offset.y)) - half;
    Vector2 away = gap.x > 0 && gap.y > 0 ? gap.normalized : gap.x > gap.y ? Vector2.right : Vector2.up;
    Vector2 normal = new Vector2(Mathf.Sign(offset.x) * away.x, Mathf.Sign(offset.y) * away.y);
    if (Vector2.Dot(velocity, normal) >= 0) return; // +approach
    velocity = Vector2.Reflect(velocity, normal);
}
// == flip circle
// Call it after each move. `reach` is the sum of the two radii.
static void Flip(Vector2 position, ref Vector2 velocity, Vector2 centre, float reach) {
    Vector2 offset = position - centre;
    if (offset.magnitude >= reach) return;
    int axis = Mathf.Abs(offset.y) > Mathf.Abs(offset.x) ? 1 : 0;
    if (velocity[axis] * offset[axis] >= 0) return; // +approach
    velocity[axis] = -velocity[axis];
}
// == flip box
// Call it after each move.
static void Flip(Vector2 position, ref Vector2 velocity, float radius, Rect[] boxes) {
    Vector2 before = velocity; // +once
    foreach (Rect box in boxes) {
        Vector2 offset = position - box.center;
        Vector2 gap = new Vector2(Mathf.Abs(offset.x), Mathf.Abs(offset.y)) - box.size / 2;
        float distance = gap.x > 0 && gap.y > 0 ? gap.magnitude : Mathf.Max(gap.x, gap.y);
        if (distance >= radius) continue;
        velocity = before; radius = distance; // From here on only a deeper one counts, in place of this. +once
        int axis = gap.y > gap.x ? 1 : 0;
        if (velocity[axis] * offset[axis] >= 0) continue; // +approach
        velocity[axis] = -velocity[axis];
    }
}
// == cast
// Call it in FixedUpdate. It returns the last collider that it hit, if any.
static Collider2D Move(ref Vector2 position, ref Vector2 velocity, float radius, int layers) {
    float left = velocity.magnitude * Time.fixedDeltaTime;
    Collider2D last = null;
    for (int casts = 0; casts < 1; casts++) { // -remainder
    for (int casts = 0; casts < 8; casts++) { // +remainder
        RaycastHit2D hit = Physics2D.Raycast(position, velocity, left, layers); // -radius
        RaycastHit2D hit = Physics2D.CircleCast(position, radius, velocity, left, layers); // +radius
        if (!hit) { position += velocity.normalized * left; break; }
        position = hit.centroid + hit.normal * Physics2D.defaultContactOffset;
        velocity = Vector2.Reflect(velocity, hit.normal);
        left -= hit.distance; // +remainder
        last = hit.collider;
    }
    return last;
}
