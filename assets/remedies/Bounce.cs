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
void Awake() { Time.fixedDeltaTime = 1f / SUBSTEP_RATEf; } // +substeps
