# Rigid balls that fall through pegs on to a sliding tray, in Godot 3. It reads SEED and BUG from the environment.
extends SceneTree

var ticks = 0
var random = RandomNumberGenerator.new()
var tray = KinematicBody2D.new()

func add(body, title, at, shape, bounce):
	var collider = CollisionShape2D.new()
	collider.shape = shape
	body.add_child(collider)
	body.name = title
	body.position = at
	if not body is KinematicBody2D and not body is Area2D:
		body.physics_material_override = PhysicsMaterial.new()
		body.physics_material_override.bounce = bounce
		body.physics_material_override.friction = 0.3
	root.add_child(body)
	return body

func disc(radius):
	var shape = CircleShape2D.new()
	shape.radius = radius
	return shape

func box(width, height):
	var shape = RectangleShape2D.new()
	shape.extents = Vector2(width, height) / 2
	return shape

func _initialize():
	random.seed = hash(OS.get_environment("SEED"))
	root.add_child(load("res://godot_logger.gd").new())
	for x in [0, 480]:
		add(StaticBody2D.new(), "Wall", Vector2(x, 300), box(40, 700), 0.3)
	for row in 5:
		for column in 5:
			add(StaticBody2D.new(), "Peg", Vector2(70 + 75 * column + 37 * (row % 2), 120 + 70 * row), disc(12), 0.2)
	var capsule = CapsuleShape2D.new()
	capsule.height = 80
	add(StaticBody2D.new(), "Ramp", Vector2(110, 500), capsule, 0.1).rotation = -1.1
	add(tray, "Tray", Vector2(240, 570), box(120, 24), 0)
	add(Area2D.new(), "Drain", Vector2(240, 660), box(480, 40), 0)

func _iteration(_delta):
	ticks += 1
	tray.position.x = 240 + 120 * sin(ticks / 50.0)
	for ball in get_nodes_in_group("missiles"):
		if ball.position.y > 650:
			ball.queue_free()
	if ticks % 150 == 1:
		var ball = RigidBody2D.new()
		ball.gravity_scale = 4
		ball.linear_velocity = Vector2(random.randf_range(-200, 200), 0)
		ball.add_to_group("missiles")
		add(ball, "Ball", Vector2(random.randf_range(80, 400), 30), disc(10), 0.4)
		if OS.get_environment("BUG") == "no-tray":
			ball.add_collision_exception_with(tray)
	if ticks > 3000:
		quit()
