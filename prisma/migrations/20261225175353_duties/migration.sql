-- CreateTable
CREATE TABLE "Duty" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "runnerId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "record" JSONB NOT NULL,

    CONSTRAINT "Duty_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Duty_projectId_idx" ON "Duty"("projectId");

-- AddForeignKey
ALTER TABLE "Duty" ADD CONSTRAINT "Duty_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Duty" ADD CONSTRAINT "Duty_runnerId_fkey" FOREIGN KEY ("runnerId") REFERENCES "Runner"("id") ON DELETE CASCADE ON UPDATE CASCADE;
